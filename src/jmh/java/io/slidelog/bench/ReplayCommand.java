package io.slidelog.bench;

import io.slidelog.Limit;
import io.slidelog.bench.accesslog.AccessLog;
import io.slidelog.bench.accesslog.LogOptions;
import io.slidelog.bench.replay.Replay;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "replay",
        description = "Runs an access log through limits, and shows who would have been refused.",
        sortOptions = false,
        footer = "%nExample: replay examples/access.log --limit 10/60s --limit 30/60s")
final class ReplayCommand implements Callable<Integer> {
    private static final Path STANDARD_INPUT = Path.of("-");
    private static final Path DEFAULT_OUT = Path.of("results", "replay");

    enum Format {
        TEXT,
        JSON
    }

    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "LOG",
            description = "Common or Combined logs, JSON Lines from nginx, Caddy or Traefik, or CSV with a time and a"
                    + " key column; plain or gzipped. Several are read as one. With - or none, standard input.")
    private List<Path> logs = new ArrayList<>();

    @Option(
            names = "--limit",
            required = true,
            paramLabel = "N/WINDOW",
            description = "A limit per client, such as 10/60s. Repeat it to compare several.")
    private List<String> limits = new ArrayList<>();

    @Option(names = "--format", paramLabel = "text|json", description = "What to print. Default: text.")
    private Format format = Format.TEXT;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description =
                    "The folder for the page, index.html. Default: results/replay, and no page with --format json.")
    private @Nullable Path out;

    @Option(names = "--top", paramLabel = "N", description = "How many refused clients to list. Default: 10.")
    private int top = 10;

    @Mixin
    private LogFlags logFlags = new LogFlags();

    @Override
    public Integer call() throws IOException {
        var question = new Replay.Question(limits.stream().map(Limit::parse).toList(), top);
        LogOptions options = logFlags.options();
        PrintWriter stdout = spec.commandLine().getOut();
        PrintWriter stderr = spec.commandLine().getErr();
        Path folder = Objects.requireNonNullElse(out, DEFAULT_OUT);
        Path page = folder.resolve("index.html");
        boolean wantsPage = format == Format.TEXT || out != null;
        if (wantsPage && Files.isRegularFile(page) && !Replay.isPage(page)) {
            throw new IOException(page + " is not from a replay and would be lost: name another folder with --out");
        }
        if (logs.isEmpty()) {
            stderr.println("No LOG is named: reading standard input.");
        }
        Replay replay = Replay.of(
                AccessLog.read(logs.isEmpty() ? List.of(STANDARD_INPUT) : logs, options, System.in), question);
        stdout.println(format == Format.JSON ? replay.json() : replay.text());
        replay.notes().forEach(note -> stderr.println("Note: " + note));
        if (wantsPage) {
            write(replay.html(), folder, page);
            (format == Format.JSON ? stderr : stdout).printf("%nPage: %s%n", page.toUri());
        }
        return ExitCode.OK;
    }

    private static void write(String html, Path folder, Path page) throws IOException {
        try {
            Files.createDirectories(folder);
            Files.writeString(page, html);
        } catch (FileSystemException e) {
            throw new IOException("cannot write the page into " + folder + ": name another folder with --out", e);
        }
    }
}

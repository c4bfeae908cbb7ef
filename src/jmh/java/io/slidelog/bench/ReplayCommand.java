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

    @Option(
            names = "--forwarded",
            paramLabel = "first|last|N",
            description = "Takes the client from the X-Forwarded-For list: its first entry, its last, or the Nth from"
                    + " the right, where N is the number of your proxies.")
    private @Nullable String forwarded;

    @Option(
            names = "--ipv6-prefix",
            paramLabel = "BITS",
            description = "Counts an IPv6 network as one client; the library's Keys.of uses 56. Default: 128.")
    private int ipv6Prefix = LogOptions.DEFAULT.ipv6Prefix();

    @Option(
            names = "--time-field",
            paramLabel = "NAME",
            description = "The time's JSON path, or its CSV column by name or number.")
    private @Nullable String timeField;

    @Option(
            names = "--key-field",
            paramLabel = "NAME",
            description = "The client's JSON path, or its CSV column by name or number; in a Common log, user.")
    private @Nullable String keyField;

    @Override
    public Integer call() throws IOException {
        var question = new Replay.Question(limits.stream().map(Limit::parse).toList(), top);
        var options = new LogOptions(timeField, keyField, forwardedPlace(), ipv6Prefix);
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

    private int forwardedPlace() {
        if (forwarded == null) {
            return LogOptions.PEER;
        }
        if (!forwarded.matches("first|last|[1-9]\\d?")) {
            throw new IllegalArgumentException(
                    "--forwarded must be first, last or a number from 1 to 99, but was '" + forwarded + "'");
        }
        return switch (forwarded) {
            case "first" -> LogOptions.FIRST;
            case "last" -> 1;
            default -> Integer.parseInt(forwarded);
        };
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

package io.slidelog.bench;

import io.slidelog.bench.measure.Measurement;
import io.slidelog.bench.measure.RunFailed;
import io.slidelog.bench.plan.Measure;
import io.slidelog.bench.plan.Plan;
import io.slidelog.bench.report.Report;
import io.slidelog.bench.results.Requirements;
import io.slidelog.bench.results.Results;
import io.slidelog.bench.results.ResultsFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Measures the contenders, and writes the results and their report. */
@Command(name = "run", description = "Measures and profiles the limiters, and writes a report.", sortOptions = false)
final class RunCommand implements Callable<Integer> {
    private static final Set<String> FILE_FLAGS = Set.of("--out", "--jar", "--trace", "--jvm");

    @Spec
    private CommandSpec spec;

    @Mixin
    private PlanOptions options;

    @Option(
            names = "--promise",
            paramLabel = "NAME",
            description = "What the recommended limiter must keep: exact (the default), never-over or approximate.")
    private String promise = "exact";

    @Option(
            names = "--max-bytes-per-key",
            paramLabel = "N",
            description = "The most that the recommended limiter may retain for an idle key.")
    private @Nullable String maxBytesPerKey;

    @Option(
            names = "--max-p99",
            paramLabel = "TIME",
            description = "The highest p99 latency that the recommended limiter may have, such as 50us.")
    private @Nullable String maxP99;

    @Option(
            names = "--max-memory",
            paramLabel = "SIZE",
            description = "The most that the recommended limiter may take for --clients keys in use, such as 200m.")
    private @Nullable String maxMemory;

    @Option(names = "--clients", paramLabel = "N", description = "How many clients --max-memory must hold.")
    private @Nullable String clients;

    @Option(names = "--out", paramLabel = "DIR", description = "Default: results/latest.")
    private Path out = Path.of("results", "latest");

    @Override
    public Integer call() throws IOException, InterruptedException {
        PrintWriter err = spec.commandLine().getErr();
        Requirements requirements = requirements();
        OutputFolder folder = new OutputFolder(out);
        Plan plan = options.plan(err);
        if (maxMemory != null && !plan.measures().contains(Measure.MEMORY)) {
            throw new IllegalArgumentException("--max-memory needs memory among the --measures");
        }
        Workspace workspace = new Workspace();
        try (workspace) {
            Results results = Measurement.run(plan, requirements, arguments(), workspace.folder(), err);
            workspace.uninterrupted(() -> folder.replace(staging -> write(results, workspace.folder(), staging)));
            spec.commandLine().getOut().print(Report.ranking(results));
            spec.commandLine().getOut().println("Report: " + folder.resolve("index.html"));
            return ExitCode.OK;
        } catch (RunFailed e) {
            if (!workspace.abandoned()) {
                err.println("run: " + e.getMessage());
                err.println("run: no results were written; any previous ones are untouched");
            }
            return ExitCode.SOFTWARE;
        }
    }

    private Requirements requirements() {
        return new Requirements(
                Flags.choice("--promise", promise, EnumSet.allOf(Requirements.Need.class)),
                maxBytesPerKey == null
                        ? null
                        : (long) Flags.number("--max-bytes-per-key", maxBytesPerKey, 1, Integer.MAX_VALUE),
                maxP99 == null ? null : Flags.duration("--max-p99", maxP99).toNanos(),
                memoryBudget());
    }

    private Requirements.@Nullable MemoryBudget memoryBudget() {
        if (maxMemory == null && clients == null) {
            return null;
        }
        if (maxMemory == null || clients == null) {
            throw new IllegalArgumentException(
                    "--max-memory and --clients go together, as in --max-memory 200m --clients 1000000");
        }
        return new Requirements.MemoryBudget(
                Flags.bytes("--max-memory", maxMemory, 1L << 20, 1L << 44),
                Flags.number("--clients", clients, 1, Integer.MAX_VALUE));
    }

    /** The flags as given, with files cut to their names: results get passed around. */
    private List<String> arguments() {
        return spec.commandLine().getParseResult().matchedOptions().stream()
                .distinct()
                .flatMap(option -> option.originalStringValues().stream().map(value -> {
                    String flag = option.longestName();
                    return flag + "=" + (FILE_FLAGS.contains(flag) ? FilenameUtils.getName(value) : value);
                }))
                .toList();
    }

    private static void write(Results results, Path scratch, Path staging) throws IOException {
        ResultsFile.write(results, staging.resolve(ResultsFile.NAME));
        Path flame = scratch.resolve("flame");
        if (Files.isDirectory(flame)) {
            FileUtils.copyDirectory(flame.toFile(), staging.resolve("flame").toFile());
        }
        Report.write(staging);
    }
}

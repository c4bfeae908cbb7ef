package io.slidelog.bench.report;

import static io.slidelog.bench.report.Table.prose;
import static io.slidelog.bench.report.Table.row;
import static io.slidelog.bench.report.Table.text;

import io.slidelog.bench.report.Table.Row;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Environment;
import io.slidelog.bench.results.Results;
import io.slidelog.bench.results.Run;
import io.slidelog.bench.results.Skipped;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;

/** Where and how a run took place, what it left out, and what is wrong with it as a whole. */
final class RunFacts {
    private static final double BUSY = 0.25;

    private RunFacts() {}

    static String line(Results results) {
        Run run = results.run();
        Environment machine = results.environment();
        return "A " + run.preset() + " run at " + Words.limit(run.permits(), run.windowNanos()) + ", on "
                + Words.count(machine.cores(), "core") + " of " + machine.cpu() + ", " + machine.jdk() + ".";
    }

    static List<String> warnings(Results results) {
        var warnings = new ArrayList<String>();
        if (!results.run().evidence()) {
            warnings.add("No evidence: a run this short only shows that everything works."
                    + " Choose by a standard or full run of a million requests.");
        }
        Environment machine = results.environment();
        if (machine.cpuLoad() > BUSY) {
            warnings.add("Busy machine: other work used " + Words.percent(machine.cpuLoad()) + " of its "
                    + Words.count(machine.cores(), "core") + " when the run began.");
        }
        return warnings;
    }

    static Section section(Results results) {
        Run run = results.run();
        Environment machine = results.environment();
        IntSummaryStatistics forks =
                results.timings().stream().mapToInt(t -> t.forks().size()).summaryStatistics();
        IntSummaryStatistics samples =
                results.timings().stream().mapToInt(t -> t.samples().size()).summaryStatistics();
        List<Row> facts = List.of(
                row("Command", ("run " + String.join(" ", run.arguments())).strip()),
                row("Started", run.startedAt() + ", and took " + Words.count(run.seconds()) + " s"),
                row("Sampling", "Forks per timing: " + range(forks) + ". Samples: " + range(samples) + "."),
                row("Seed", Long.toString(run.seed())),
                row(
                        "Machine",
                        machine.cpu() + ", " + Words.count(machine.cores(), "core") + ", "
                                + Words.gibibytes(machine.memoryBytes()) + ", " + machine.os()),
                row("CPU in use before", machine.cpuLoad() < 0 ? "unknown" : Words.percent(machine.cpuLoad())),
                row("JDK", machine.jdk()),
                row("Heap", Words.gibibytes(machine.heapBytes()) + ", " + machine.collector()),
                row("JVM flags", String.join(" ", machine.jvmArguments())),
                row("slidelog", machine.version() + ", commit " + machine.commit()));
        List<Row> workloads = results.workloads().stream()
                .map(workload -> row(workload.id(), workload.description()))
                .toList();
        return Section.of(
                "run",
                "The run",
                "These figures hold for this machine and JDK. " + Words.count(machine.cores(), "core")
                        + " can tell nothing about many more, so run it where the service runs.",
                new Table("", List.of(text("Setting"), prose("Value")), facts),
                new Table("", List.of(text("Workload"), prose("Its keys and starting state")), workloads),
                new Table("Not measured", List.of(text("Measure"), prose("Of"), prose("Why not")), missing(results)));
    }

    private static String range(IntSummaryStatistics counts) {
        if (counts.getCount() == 0) {
            return "none";
        }
        return counts.getMin() + (counts.getMin() == counts.getMax() ? "" : " to " + counts.getMax());
    }

    private static List<Row> missing(Results results) {
        var rows = new ArrayList<Row>();
        for (List<Skipped> alike : TimeSections.groups(results.skipped(), skip -> what(skip) + skip.reason())) {
            Skipped first = alike.get(0);
            rows.add(row(
                    what(first),
                    Words.list(alike.stream().map(Skipped::contender).distinct().toList()),
                    first.reason()));
        }
        if (results.redis().reason() != null) {
            rows.add(row("cost", "Redis", results.redis().reason()));
        }
        return rows;
    }

    private static String what(Skipped skipped) {
        Cell cell = skipped.cell();
        if (cell == null) {
            return skipped.measure();
        }
        // Pauses are measured on several numbers of keys, though they are no sweep.
        String keys = skipped.measure().equals("pause") ? ", " + Words.count(cell.keys(), "key") : "";
        return skipped.measure() + ": " + Words.cell(cell) + keys;
    }
}

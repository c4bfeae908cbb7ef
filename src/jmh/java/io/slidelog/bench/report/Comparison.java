package io.slidelog.bench.report;

import static io.slidelog.bench.report.Table.number;

import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Environment;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.Results;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** What changed between two runs by more than noise, and whether that should fail a build. */
public final class Comparison {
    private record Change(String contender, String measure, String before, String after, double share, boolean gates) {}

    private final Figures before;
    private final Figures after;
    private final double threshold;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final List<Change> changes = new ArrayList<>();
    private final List<String> broken = new ArrayList<>();
    private int compared;

    /**
     * Compares what both runs measured under the same conditions.
     *
     * @param thresholdPercent how much more time or memory a limiter may take
     * @throws IllegalArgumentException if the runs have no timing in common
     */
    public Comparison(Results older, Results newer, double thresholdPercent) {
        before = new Figures(older);
        after = new Figures(newer);
        threshold = thresholdPercent / 100;
        conditions(older, newer);
        timings();
        if (compared == 0) {
            throw new IllegalArgumentException("the runs have no timing in common: contender, workload, dispatch,"
                    + " threads, requests, limit and window must all match");
        }
        memory(older, newer);
        audits(newer);
        changes.sort(Comparator.comparingDouble(Change::share).reversed());
    }

    /** Whether a limiter got worse by more than both noise and the threshold, or newly broke its promise. */
    public boolean regressed() {
        return !broken.isEmpty() || changes.stream().anyMatch(this::fails);
    }

    /** The warnings, the changes and the verdict, as lines for a terminal. */
    public String text() {
        var out = new StringBuilder();
        warnings.forEach(warning -> out.append(Words.terminal("Warning: " + warning) + "\n"));
        if (!changes.isEmpty()) {
            var columns = List.of(
                    Table.text("Contender"),
                    Table.text("Measure"),
                    number("Old"),
                    number("New"),
                    number("Change"),
                    Table.text(""));
            out.append(new Table(
                            "Changed beyond noise:",
                            columns,
                            changes.stream().map(this::row).toList())
                    .terminal());
        }
        broken.forEach(line -> out.append(line).append('\n'));
        long failures = broken.size() + changes.stream().filter(this::fails).count();
        return out.append("Compared " + Words.count(compared, "figure") + ": " + changes.size()
                        + " changed beyond noise, and " + Words.count(failures, "regression") + " at a threshold of "
                        + Words.percent(threshold) + ".\n")
                .toString();
    }

    private Table.Row row(Change change) {
        String verdict = change.share() < 0 ? "better" : "worse";
        return Table.row(
                change.contender(),
                change.measure(),
                change.before(),
                change.after(),
                String.format(Locale.ROOT, "%+,.1f%%", 100 * change.share()),
                fails(change) ? "REGRESSION" : change.gates() ? verdict : "no limiter");
    }

    private boolean fails(Change change) {
        return change.gates() && change.share() > threshold;
    }

    private void conditions(Results older, Results newer) {
        differs("the machines differ", machine -> machine.cpu() + ", " + Words.count(machine.cores(), "core"));
        differs("the machines differ", machine -> Words.gibibytes(machine.memoryBytes()) + ", " + machine.os());
        differs("the JDKs differ", Environment::jdk);
        differs("the heaps differ", machine -> Words.gibibytes(machine.heapBytes()) + ", " + machine.collector());
        differs("the JVM flags differ", machine -> "'" + String.join(" ", machine.jvmArguments()) + "'");
        if (older.run().seed() != newer.run().seed()) {
            warnings.add("the seeds differ, and so do the keys");
        }
        if (!older.run().evidence() || !newer.run().evidence()) {
            warnings.add("a smoke run is no evidence");
        }
    }

    private void differs(String what, Function<Environment, String> fact) {
        String was = fact.apply(before.results().environment());
        String is = fact.apply(after.results().environment());
        if (!was.equals(is)) {
            warnings.add(what + ": " + was + " before, and " + is + " now");
        }
    }

    private void timings() {
        for (Cell cell : after.cells()) {
            List<Cell> matches =
                    before.cells().stream().filter(old -> alike(old, cell)).toList();
            for (Timed now : after.in(cell)) {
                matches.stream()
                        .flatMap(old -> before.timed(now.id(), old).stream())
                        .findFirst()
                        .ifPresent(was -> timing(was, now));
            }
        }
        int dropped = before.results().timings().size() - compared;
        int added = after.results().timings().size() - compared;
        if (dropped > 0 || added > 0) {
            warnings.add("not compared: " + Words.count(dropped, "timing") + " only in the old run, and " + added
                    + " only in the new");
        }
    }

    /** Another seed draws a slightly different number of distinct keys. */
    private static boolean alike(Cell a, Cell b) {
        return Math.abs((long) a.keys() - b.keys()) <= 0.05 * a.keys()
                && a.equals(new Cell(
                        b.workload(),
                        b.dispatch(),
                        b.threads(),
                        b.requests(),
                        a.keys(),
                        b.permits(),
                        b.windowNanos(),
                        b.sweep()));
    }

    private void timing(Timed was, Timed now) {
        compared++;
        if (beyondNoise(was, now)) {
            String measure = Words.cell(now.timing().cell());
            change(now.contender(), measure, Priority.SPEED, was.mean(), now.mean());
        }
    }

    private boolean beyondNoise(Timed was, Timed now) {
        if (was.time().hasInterval() && now.time().hasInterval()) {
            return !was.time().overlaps(now.time());
        }
        // Calling everything noise would let any slowdown through a build.
        warnings.add("a single fork has no interval, so its change counts if the samples' ranges do not meet");
        DoubleSummaryStatistics old = TimeTables.spread(was.timing());
        DoubleSummaryStatistics current = TimeTables.spread(now.timing());
        return old.getMax() < current.getMin() || current.getMax() < old.getMin();
    }

    private void memory(Results older, Results newer) {
        for (Memory now : newer.memory()) {
            Optional<Memory> was = before.memory(now.contender());
            if (was.isPresent() && older.run().permits() == newer.run().permits()) {
                if (was.get().idleKeys() == now.idleKeys()) {
                    memory(Priority.IDLE_MEMORY, Memory::idleBytesPerKey, was.get(), now);
                }
                memory(Priority.FULL_MEMORY, Memory::fullBytesPerKey, was.get(), now);
            }
        }
    }

    private void memory(Priority measure, ToDoubleFunction<Memory> figure, Memory was, Memory now) {
        compared++;
        double old = figure.applyAsDouble(was);
        double current = figure.applyAsDouble(now);
        if (Math.abs(current - old) > Math.max(1, measure.tolerance() * old)) {
            change(after.results().contender(now.contender()), measure.label(), measure, old, current);
        }
    }

    private void change(Contender contender, String label, Priority measure, double was, double now) {
        changes.add(new Change(
                contender.id(),
                label,
                measure.format(was),
                measure.format(now),
                now / was - 1,
                Figures.limits(contender)));
    }

    private void audits(Results newer) {
        for (Contender contender : newer.contenders()) {
            if (brokePromise(after, contender) && !brokePromise(before, contender)) {
                broken.add("REGRESSION: " + contender.id() + " broke its promise in the new run's audit.");
            }
        }
    }

    private static boolean brokePromise(Figures figures, Contender contender) {
        return figures.audits(contender.id()).stream()
                .anyMatch(audit -> Recommendation.brokePromise(contender.promise(), audit));
    }
}

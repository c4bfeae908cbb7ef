package io.slidelog.bench.report;

import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Latency;
import io.slidelog.bench.results.MeasuringJvm;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.MemoryInUse;
import io.slidelog.bench.results.Pause;
import io.slidelog.bench.results.Results;
import io.slidelog.bench.results.Skipped;
import io.slidelog.bench.results.Timing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** What changed between two runs by more than noise, and whether that should fail a build. */
public final class RunComparison {
    /**
     * A table grows in steps, and where the steps fall depends on its random hash seed. Among a million keys that evens
     * out. Among the few of a smoke run it moves the total by up to this much, though no key by more than a few slots.
     */
    private static final double STEP_NOISE_BYTES = 512 << 10;

    private static final double STEP_NOISE_BYTES_PER_KEY = 64;

    private record Change(Contender contender, String measure, String before, String after, double share) {}

    private final Figures before;
    private final Figures after;
    private final Results older;
    private final Results newer;
    private final double threshold;
    private final List<String> warnings = new ArrayList<>();
    private final List<Change> changes = new ArrayList<>();
    private final List<String> broken = new ArrayList<>();
    private int compared;

    /**
     * Compares what both runs measured under the same conditions.
     *
     * @param thresholdPercent how much more time or memory a limiter may take
     * @throws IllegalArgumentException if the runs have no timing in common
     */
    public RunComparison(Results older, Results newer, double thresholdPercent) {
        this.older = older;
        this.newer = newer;
        before = new Figures(older);
        after = new Figures(newer);
        threshold = thresholdPercent / 100;
        conditions();
        timings();
        unmeasured();
        if (compared == 0 && broken.isEmpty()) {
            throw new IllegalArgumentException("the runs have no timing in common: contender, workload, call, key type,"
                    + " dispatch, threads, requests and limits must all match");
        }
        memory();
        audits();
        changes.sort(Comparator.comparingDouble(Change::share).reversed());
    }

    /** Whether a limiter got worse past both noise and the threshold, newly broke its promise, or failed to be measured. */
    public boolean regressed() {
        return !broken.isEmpty() || changes.stream().anyMatch(this::fails);
    }

    /** The warnings, the changes and the verdict, as lines for a terminal. */
    public String text() {
        var out = new StringBuilder();
        warnings.forEach(warning -> out.append(Words.terminal("Warning: " + warning) + "\n"));
        if (!changes.isEmpty()) {
            out.append(Table.of(changes)
                    .caption("Changed beyond noise:")
                    .text("Contender", change -> change.contender().id())
                    .text("Measure", Change::measure)
                    .number("Old", Change::before)
                    .number("New", Change::after)
                    .number("Change", change -> String.format(Locale.ROOT, "%+,.1f%%", 100 * change.share()))
                    .text("", this::verdict)
                    .build()
                    .terminal());
        }
        broken.forEach(line -> out.append(Words.terminal("REGRESSION: " + line) + "\n"));
        long failures = broken.size() + changes.stream().filter(this::fails).count();
        return out.append("Compared " + Words.count(compared, "figure") + ": " + changes.size()
                        + " changed beyond noise, and " + Words.count(failures, "regression") + " at a threshold of "
                        + Words.percent(threshold) + ".\n")
                .toString();
    }

    private String verdict(Change change) {
        if (!Figures.limits(change.contender())) {
            return "no limiter";
        }
        return fails(change) ? "REGRESSION" : change.share() < 0 ? "better" : "worse";
    }

    private boolean fails(Change change) {
        // A change of exactly the threshold passes, however its last digit was rounded.
        return Figures.limits(change.contender()) && change.share() > threshold + 1e-9;
    }

    private void conditions() {
        differs(
                "the machines differ",
                run -> run.environment().cpu() + ", "
                        + Words.count(run.environment().cores(), "core"));
        differs(
                "the machines differ",
                run -> Words.bytes((double) run.environment().memoryBytes()) + ", "
                        + run.environment().os());
        differs("the JDKs differ", run -> eachJvm(run, jvm -> jvm.jdk() + " with " + jvm.collector()));
        differs(
                "the heaps differ",
                run -> Words.bytes((double) run.environment().heapBytes()));
        differs("the JVM flags differ", run -> eachJvm(run, jvm -> "'" + String.join(" ", jvm.arguments()) + "'"));
        if (older.run().seed() != newer.run().seed()) {
            warnings.add("the seeds differ, and so do the keys");
        }
        if (!older.run().evidence() || !newer.run().evidence()) {
            warnings.add("a smoke run is no evidence");
        }
    }

    private static String eachJvm(Results run, Function<MeasuringJvm, String> fact) {
        return Words.list(run.jvms().stream().map(fact).toList());
    }

    private void differs(String what, Function<Results, String> fact) {
        if (!fact.apply(older).equals(fact.apply(newer))) {
            warnings.add(what + ": " + fact.apply(older) + " before, and " + fact.apply(newer) + " now");
        }
    }

    private void timings() {
        var times = new TimeChanges();
        for (Cell cell : after.cells()) {
            for (Timed now : after.in(cell)) {
                earlier(now.id(), cell).ifPresent(was -> times.add(before, was, after, now));
            }
        }
        compared = times.all().size();
        times.beyondNoise()
                .forEach(pair -> changes.add(new Change(
                        pair.now().contender(),
                        Terms.cell(after, pair.now().cell()),
                        Words.nanos(pair.was().nanos()),
                        Words.nanos(pair.now().nanos()),
                        Math.expm1(pair.change()))));
        if (!times.all().stream().allMatch(TimeChanges.Pair::hasInterval)) {
            warnings.add("a single fork has no interval, so its change counts only if it stands out from the others");
        }
        int dropped = older.timings().size() - compared;
        int added = newer.timings().size() - compared;
        if (dropped > 0 || added > 0) {
            warnings.add("not compared: " + Words.count(dropped, "timing") + " only in the old run, and " + added
                    + " only in the new");
        }
    }

    /** The old run's timing under the conditions of a cell of the new. */
    private Optional<Timed> earlier(String id, Cell cell) {
        return before.cells().stream()
                .filter(old -> sameJvm(old, cell) && alike(old, cell))
                .flatMap(old -> before.timed(id, old).stream())
                .findFirst();
    }

    /** JVMs match by name. Runs that have none in common are compared on their first, as when trying a new JDK. */
    private boolean sameJvm(Cell old, Cell cell) {
        List<String> names = older.jvms().stream().map(MeasuringJvm::name).toList();
        return newer.jvms().stream().anyMatch(jvm -> names.contains(jvm.name()))
                ? names.get(old.jvm()).equals(newer.jvms().get(cell.jvm()).name())
                : old.jvm() == 0 && cell.jvm() == 0;
    }

    /** Another seed draws a slightly different number of distinct keys. */
    private static boolean alike(Cell a, Cell b) {
        Function<Cell, List<?>> conditions = cell -> List.of(
                cell.workload(),
                cell.dispatch(),
                cell.threads(),
                cell.requests(),
                Terms.windows(cell),
                cell.sweep(),
                cell.call(),
                cell.keyType());
        return alike(a.keys(), b.keys()) && conditions.apply(a).equals(conditions.apply(b));
    }

    /** What the new run was asked to measure, and could not although the old one did. */
    private void unmeasured() {
        List<Skipped> lost = newer.skipped().stream().filter(this::wasMeasured).toList();
        for (List<Skipped> alike : Figures.groups(lost, each -> List.of(each.contender(), each.reason()))) {
            Skipped first = alike.get(0);
            broken.add(first.contender() + " can no longer be measured (" + RunFacts.what(after, first)
                    + (alike.size() > 1 ? ", and " + (alike.size() - 1) + " more" : "") + "): " + first.reason());
        }
        boolean sameFlags = flags(older).equals(flags(newer));
        older.timings().stream()
                .map(Timing::contender)
                .distinct()
                .filter(id -> Stream.concat(
                                newer.timings().stream().map(Timing::contender),
                                newer.skipped().stream().map(Skipped::contender))
                        .noneMatch(id::equals))
                .forEach(id -> (sameFlags ? broken : warnings)
                        .add(id + " was timed before, and is missing from the new run"
                                + (sameFlags ? ", which had the same flags" : "")));
    }

    private static List<String> flags(Results run) {
        return run.run().arguments().stream()
                .filter(flag -> !flag.startsWith("--out"))
                .sorted()
                .toList();
    }

    private boolean wasMeasured(Skipped skipped) {
        String id = skipped.contender();
        Cell cell = skipped.cell();
        if (skipped.measure().equals("time") && cell != null) {
            return earlier(id, cell).isPresent();
        }
        Stream<String> measured =
                switch (skipped.measure()) {
                    case "time" -> older.timings().stream().map(Timing::contender);
                    case "audit" -> before.audits(id).stream().map(audit -> id);
                    case "latency" -> older.latencies().stream().map(Latency::contender);
                    case "pause" -> older.pauses().stream().map(Pause::contender);
                    default -> older.memory().stream().map(Memory::contender);
                };
        return measured.anyMatch(id::equals)
                && older.skipped().stream()
                        .noneMatch(old -> old.contender().equals(id)
                                && RunFacts.what(before, old).equals(RunFacts.what(after, skipped)));
    }

    private void memory() {
        if (!RunFacts.limits(older).equals(RunFacts.limits(newer))) {
            return;
        }
        for (Memory now : newer.memory()) {
            before.memory(now.contender())
                    .filter(was -> alike(was.idleKeys(), now.idleKeys()))
                    .ifPresent(was -> {
                        String id = now.contender();
                        memory(
                                id,
                                Quantity.IDLE_MEMORY,
                                "",
                                was.idleBytesPerKey(),
                                now.idleBytesPerKey(),
                                now.idleKeys());
                        // Every run fills only a few keys.
                        memory(id, Quantity.FULL_MEMORY, "", was.fullBytesPerKey(), now.fullBytesPerKey(), 1);
                    });
        }
        for (MemoryInUse now : newer.memoryInUse()) {
            older.memoryInUse().stream()
                    .filter(was -> was.contender().equals(now.contender())
                            && was.workload().equals(now.workload())
                            && alike(was.keys(), now.keys()))
                    .forEach(was -> memory(
                            now.contender(),
                            Quantity.MEMORY_IN_USE,
                            " on " + now.workload(),
                            was.bytesPerKey(),
                            now.bytesPerKey(),
                            now.keys()));
        }
    }

    private static boolean alike(int keys, int otherKeys) {
        return Math.abs((long) keys - otherKeys) <= 0.05 * keys;
    }

    private void memory(String id, Quantity quantity, String place, double was, double now, double keys) {
        compared++;
        if (quantity.clearlyLess(Math.min(was, now), Math.max(was, now))
                && Math.abs(now - was) > Math.min(STEP_NOISE_BYTES / keys, STEP_NOISE_BYTES_PER_KEY)) {
            changes.add(new Change(
                    newer.contender(id),
                    quantity.label() + place,
                    quantity.format(was),
                    quantity.format(now),
                    now / was - 1));
        }
    }

    private void audits() {
        for (Contender contender : newer.contenders()) {
            if (Recommendation.brokePromise(after, contender) && !Recommendation.brokePromise(before, contender)) {
                broken.add(contender.id() + " broke its promise in the new run's audit.");
            }
        }
    }
}

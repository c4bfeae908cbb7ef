package io.slidelog.bench.report;

import static io.slidelog.bench.report.Table.number;
import static io.slidelog.bench.report.Table.prose;

import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.report.Table.Entry;
import io.slidelog.bench.report.Table.Row;
import io.slidelog.bench.report.Table.Tone;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Cell.Dispatch;
import io.slidelog.bench.results.Cell.Sweep;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Contender.Kind;
import io.slidelog.bench.results.Contender.Promise;
import io.slidelog.bench.results.Latency;
import io.slidelog.bench.results.Pause;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * The figures by which the library's default design is judged, as ratios within one run. A row appears only if the run
 * has its measurements, and always names the two figures that it divides.
 */
final class Ratios {
    private static final String OURS = "lock-free";
    private static final int MILLION = 1_000_000;

    private final Figures figures;
    private final int threads;
    private final List<Row> rows = new ArrayList<>();

    private Ratios(Figures figures) {
        this.figures = figures;
        this.threads = figures.results().headline().map(Cell::threads).orElse(1);
    }

    static Section section(Figures figures) {
        var ratios = new Ratios(figures);
        ratios.speed();
        ratios.scaling();
        ratios.tail();
        return Section.of(
                "ratios",
                OURS + " in ratios",
                "Ratios within this run, under direct dispatch with " + Words.count(ratios.threads, "thread")
                        + (figures.oversubscribed(ratios.threads) ? " (more threads than cores)" : "")
                        + ". They carry over to another machine better than times do, but not to another JDK or collector.",
                new Table("", List.of(prose("Measure"), number("Ratio"), prose("From")), ratios.rows),
                new Table("", List.of(prose("Cost of " + OURS), number("Bytes")), costs(figures)));
    }

    private void speed() {
        Predicate<Contender> exact = rival -> rival.kind() == Kind.DESIGN && rival.promise() == Promise.EXACT;
        Predicate<Contender> peer = rival -> rival.kind() == Kind.PEER;
        against(
                "uniform",
                "the fastest other sliding log",
                rival -> rival.kind() == Kind.DESIGN
                        && rival.promise() != Promise.RATE_AND_BURST
                        && rival.promise() != Promise.COUNT_PER_WINDOW);
        against("uniform", "the fastest peer library", peer);
        against("uniform", "global-lock");
        for (String id : List.of("hash-locked", "bucket4j")) {
            against("zipf", id);
        }
        for (String workload : List.of("returning", "churn", "hot", "hot-open")) {
            against(workload, "the fastest other exact design", exact);
            if (workload.startsWith("hot")) {
                against(workload, "the fastest peer library", peer);
            }
        }
        Optional<Timed> ours = main("uniform", threads).flatMap(this::ours);
        add("uniform, time over the floor's (less is better)", ours, other("uniform", c -> c.kind() == Kind.FLOOR));
        add(
                "uniform, speed of tryAcquireAll over single calls",
                ours,
                other(
                        "uniform",
                        rival -> rival.kind() == Kind.BATCHED && rival.id().startsWith(OURS)));
        add(
                "uniform, speed of token-bucket over " + OURS,
                ours,
                other("uniform", rival -> rival.id().equals("token-bucket")));
    }

    private void against(String workload, String id) {
        against(workload, id, rival -> rival.id().equals(id));
    }

    private void against(String workload, String whom, Predicate<Contender> rivals) {
        add(
                workload + ", speed against " + whom,
                other(workload, rivals),
                main(workload, threads).flatMap(this::ours));
    }

    private void scaling() {
        if (!figures.oversubscribed(2)) {
            add(
                    "uniform, speed of two threads over one",
                    main("uniform", 1).flatMap(this::ours),
                    main("uniform", 2).flatMap(this::ours));
        }
        List<Timed> patterns = figures.cells(Sweep.PATTERN).stream()
                .flatMap(cell -> ours(cell).stream())
                .toList();
        Predicate<Timed> random = row -> row.timing().cell().workload().equals("uniform");
        add(
                "time on the worst key pattern over random keys (less is better)",
                patterns.stream().filter(random.negate()).max(Comparator.comparingDouble(Timed::mean)),
                patterns.stream().filter(random).findFirst());
        growth(Kind.DESIGN)
                .ifPresent(ours -> growth(Kind.FLOOR)
                        .ifPresent(floor -> add(
                                "ten million keys against one million, growth in time over the floor's (less is better)",
                                ours / floor,
                                OURS + " " + Words.times(ours) + " / floor " + Words.times(floor),
                                "")));
    }

    private Optional<Double> growth(Kind kind) {
        List<Timed> series = figures.cells(Sweep.KEYS).stream()
                .flatMap(cell -> figures.in(cell).stream())
                .filter(row -> row.contender().kind() == kind
                        && (kind == Kind.FLOOR || row.id().equals(OURS)))
                .toList();
        ToIntFunction<Timed> keys = row -> row.timing().cell().keys();
        return near(series, keys, 10 * MILLION)
                .flatMap(many -> near(series, keys, MILLION).map(few -> many.mean() / few.mean()));
    }

    /** Keys are drawn at random, so their distinct count is seldom the round number that was asked for. */
    private static <T> Optional<T> near(List<T> items, ToIntFunction<T> keys, int wanted) {
        return items.stream()
                .filter(item -> keys.applyAsInt(item) > wanted / 2 && keys.applyAsInt(item) <= wanted)
                .max(Comparator.comparingInt(keys));
    }

    private void tail() {
        List<Pause> pauses = figures.results().pauses().stream()
                .filter(pause -> pause.contender().equals(OURS) && pause.longestOwnNanos() > 0)
                .toList();
        near(pauses, Pause::keys, 10 * MILLION)
                .ifPresent(many -> near(pauses, Pause::keys, MILLION)
                        .ifPresent(few -> addOnce(
                                "ten million keys against one million, longest call without GC (less is better)",
                                "ten million",
                                many.longestOwnNanos(),
                                "one million",
                                few.longestOwnNanos())));
        tail("the lowest other limiter's", rival -> rival.kind().competes());
        tail("the lowest other exact limiter's", rival -> rival.kind().competes() && rival.promise() == Promise.EXACT);
    }

    private void tail(String whose, Predicate<Contender> rivals) {
        List<Latency> growing = figures.results().latencies().stream()
                .filter(row -> row.workload().equals("uniform") && row.p999() > 0)
                .toList();
        growing.stream()
                .filter(row -> row.contender().equals(OURS))
                .findFirst()
                .ifPresent(ours -> growing.stream()
                        .filter(row -> !row.contender().equals(OURS)
                                && row.threads() == ours.threads()
                                && row.ratePerSecond() == ours.ratePerSecond()
                                && rivals.test(figures.results().contender(row.contender())))
                        .min(Comparator.comparingLong(Latency::p999))
                        .ifPresent(rival -> addOnce(
                                "p99.9 while growing to " + Words.count(ours.requests()) + " keys, " + whose + " over "
                                        + OURS + "'s",
                                rival.contender(),
                                rival.p999(),
                                OURS,
                                ours.p999())));
    }

    private static List<Row> costs(Figures figures) {
        return figures.memory(OURS)
                .map(memory -> List.of(
                        Table.row(
                                "retained per key, at " + Words.count(memory.idleKeys()) + " keys of one request",
                                Words.number(memory.idleBytesPerKey())),
                        Table.row(
                                "retained per logged request, for a key at its limit",
                                Words.number(memory.bytesPerLoggedRequest())),
                        Table.row("retained when empty", Words.count(memory.emptyBytes())),
                        Table.row("allocated per tryAcquire on a warm key", Words.number(memory.warmBytesPerCall()))))
                .orElse(List.of());
    }

    private Optional<Cell> main(String workload, int threadCount) {
        return figures.cells().stream()
                .filter(cell -> cell.workload().equals(workload)
                        && cell.dispatch() == Dispatch.DIRECT
                        && cell.threads() == threadCount
                        && (cell.sweep() == Sweep.NONE || cell.sweep() == Sweep.THREADS))
                .min(Comparator.comparing(Cell::sweep));
    }

    private Optional<Timed> ours(Cell cell) {
        return figures.timed(OURS, cell);
    }

    /** The fastest of these. */
    private Optional<Timed> other(String workload, Predicate<Contender> rivals) {
        return main(workload, threads).stream()
                .flatMap(cell -> figures.in(cell).stream())
                .filter(row -> !row.id().equals(OURS) && rivals.test(row.contender()))
                .findFirst();
    }

    private void add(String measure, Optional<Timed> dividend, Optional<Timed> divisor) {
        if (dividend.isEmpty() || divisor.isEmpty()) {
            return;
        }
        Timed top = dividend.get();
        Timed bottom = divisor.get();
        String doubt = "";
        if (!top.time().hasInterval() || !bottom.time().hasInterval()) {
            doubt = "no interval";
        } else if (top.time().overlaps(bottom.time())) {
            doubt = "within noise";
        }
        add(measure, top.mean() / bottom.mean(), side(top, bottom) + " / " + side(bottom, top), doubt);
    }

    private String side(Timed row, Timed other) {
        Cell cell = row.timing().cell();
        String name = row.id();
        if (name.equals(other.id())) {
            boolean sameThreads = cell.threads() == other.timing().cell().threads();
            name = sameThreads ? cell.workload() : Words.count(cell.threads(), "thread");
        }
        return name + " " + Words.nanos(row.mean())
                + (figures.didOtherWork(row) ? " (admitted " + Words.percent(row.shareAdmitted()) + ")" : "");
    }

    private void addOnce(String measure, String top, long topNanos, String bottom, long bottomNanos) {
        String from =
                top + " " + Words.nanos((double) topNanos) + " / " + bottom + " " + Words.nanos((double) bottomNanos);
        add(measure, (double) topNanos / bottomNanos, from, "measured once");
    }

    private void add(String measure, double ratio, String from, String doubt) {
        rows.add(new Row(
                List.of(new Entry(measure), new Entry(Words.times(ratio)).noting(doubt), new Entry(from, Tone.MUTED)),
                false));
    }
}

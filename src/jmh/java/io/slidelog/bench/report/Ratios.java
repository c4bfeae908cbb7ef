package io.slidelog.bench.report;

import io.slidelog.bench.page.Entry;
import io.slidelog.bench.page.Entry.Tone;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Cell.Sweep;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Contender.Kind;
import io.slidelog.bench.results.Pause;
import io.slidelog.bench.results.Ratio;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** The figures by which the library's default design is judged, as ratios within one run. */
final class Ratios {
    private static final String OURS = "lock-free";
    private static final int MILLION = 1_000_000;

    private final Figures figures;
    private final List<Line> lines = new ArrayList<>();

    /** A ratio across cells or measures, with the two figures that it divides. */
    private record Line(String measure, Entry ratio, String from) {}

    private Ratios(Figures figures) {
        this.figures = figures;
    }

    static Section section(Figures figures) {
        var ratios = new Ratios(figures);
        var tables = new ArrayList<>(ratios.byWorkload());
        tables.add(ratios.scaling());
        return Section.of(
                "ratios",
                OURS + " in ratios",
                "Ratios within this run, each with its 95% interval. They carry over to another machine better than"
                        + " times do, but not to another JDK or collector. The floor is the least that any limiter must"
                        + " do: one clock read and one write.",
                tables);
    }

    private List<Table> byWorkload() {
        List<Timed> ours = figures.mainCells().stream()
                .flatMap(cell -> figures.timed(OURS, cell).stream())
                .toList();
        var tables = new ArrayList<Table>();
        for (List<Timed> rows : Figures.groups(ours, row -> row.cell().jvm())) {
            var table = Table.of(rows)
                    .caption(Terms.jvm(figures, rows.get(0).cell()))
                    .column(
                            "Workload",
                            Table.Kind.TEXT,
                            row -> TimeSections.named(figures, row.cell(), Terms.load(figures, row.cell())))
                    .number("ns", row -> Words.number(row.nanos()));
            table.group("Speed against");
            rivals(rows, rival -> rival.kind() == Kind.PEER || rival.id().equals("hash-locked"))
                    .forEach(id -> table.column(id, Table.Kind.NUMBER, row -> speed(row, id)));
            table.group("Time over");
            rivals(
                            rows,
                            rival -> rival.kind() == Kind.FLOOR
                                    || rival.kind() == Kind.BATCHED
                                    || rival.id().equals("token-bucket"))
                    .forEach(id -> table.column(
                            id,
                            Table.Kind.NUMBER,
                            row -> figures.timed(id, row.cell())
                                    .map(other -> Ranking.relative(row, other))
                                    .orElse(Entry.ABSENT)));
            tables.add(table.build());
        }
        return tables;
    }

    private List<String> rivals(List<Timed> rows, Predicate<Contender> wanted) {
        return figures.results().contenders().stream()
                .filter(wanted)
                .map(Contender::id)
                .filter(id -> rows.stream()
                        .anyMatch(row -> figures.timed(id, row.cell()).isPresent()))
                .toList();
    }

    private Entry speed(Timed ours, String id) {
        return figures.timed(id, ours.cell())
                .map(rival -> figures.didOtherWork(rival)
                        ? new Entry(Words.times(rival.over(ours).value()), Tone.WARN).noting("other work")
                        : Terms.speed(rival.over(ours)))
                .orElse(Entry.ABSENT);
    }

    private Table scaling() {
        if (!figures.oversubscribed(2)) {
            add("uniform, speed of two threads over one", onThreads(1), onThreads(2));
        }
        List<Timed> patterns = swept(OURS, Sweep.PATTERN);
        Predicate<Timed> random = row -> row.cell().workload().equals("uniform");
        add(
                "time on the worst key pattern over random keys",
                patterns.stream().filter(random.negate()).max(Comparator.comparingDouble(Timed::nanos)),
                patterns.stream().filter(random).findFirst());
        for (String id : List.of(OURS, "floor")) {
            List<Timed> sizes = swept(id, Sweep.KEYS);
            ToIntFunction<Timed> keys = row -> row.cell().keys();
            add(
                    "time of " + id + " on ten million keys over one million",
                    near(sizes, keys, 10 * MILLION),
                    near(sizes, keys, MILLION));
        }
        List<Pause> pauses = figures.results().pauses().stream()
                .filter(pause -> pause.contender().equals(OURS) && pause.longestOwnNanos() > 0)
                .toList();
        near(pauses, Pause::keys, 10 * MILLION)
                .ifPresent(many -> near(pauses, Pause::keys, MILLION).ifPresent(few -> addPauses(many, few)));
        return Table.of(lines)
                .caption("How it scales")
                .prose("Measure", Line::measure)
                .column("Ratio", Table.Kind.NUMBER, Line::ratio)
                .text("From", Line::from)
                .build();
    }

    private Optional<Timed> onThreads(int threads) {
        return figures.cells().stream()
                .filter(cell -> cell.workload().equals("uniform")
                        && cell.dispatch() == Cell.Dispatch.DIRECT
                        && cell.call() == Cell.Call.TRY
                        && cell.keyType() == Cell.KeyType.LONG
                        && cell.jvm() == 0
                        && cell.threads() == threads
                        && (cell.sweep() == Sweep.NONE || cell.sweep() == Sweep.THREADS))
                .min(Comparator.comparing(Cell::sweep))
                .flatMap(cell -> figures.timed(OURS, cell));
    }

    private List<Timed> swept(String id, Sweep sweep) {
        return figures.cells(sweep).stream()
                .filter(cell -> cell.jvm() == 0)
                .flatMap(cell -> figures.timed(id, cell).stream())
                .toList();
    }

    /** Keys are drawn at random, so their distinct count is seldom the round number that was asked for. */
    private static <T> Optional<T> near(List<T> items, ToIntFunction<T> keys, int wanted) {
        return items.stream()
                .filter(item -> keys.applyAsInt(item) > wanted / 2 && keys.applyAsInt(item) <= wanted)
                .max(Comparator.comparingInt(keys));
    }

    private void add(String measure, Optional<Timed> dividend, Optional<Timed> divisor) {
        if (dividend.isPresent() && divisor.isPresent()) {
            Ratio ratio = dividend.get().over(divisor.get());
            lines.add(new Line(
                    measure,
                    new Entry(Words.times(ratio.value())).noting(Terms.interval(ratio)),
                    from(dividend.get().nanos(), divisor.get().nanos())));
        }
    }

    private void addPauses(Pause many, Pause few) {
        double top = (double) many.longestOwnNanos();
        double bottom = (double) few.longestOwnNanos();
        lines.add(new Line(
                "longest call without GC, on ten million keys over one million",
                new Entry(Words.times(top / bottom)).noting("measured once"),
                from(top, bottom)));
    }

    private static String from(double top, double bottom) {
        return Words.nanos(top) + " / " + Words.nanos(bottom);
    }
}

package io.slidelog.bench.report;

import io.slidelog.bench.page.Entry;
import io.slidelog.bench.page.Entry.Tone;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Table.Kind;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.report.Section.Block;
import io.slidelog.bench.report.Section.Curve;
import io.slidelog.bench.report.Section.Curves;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Cell.Sweep;
import io.slidelog.bench.results.Contender;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The sections that set the times of several cells side by side. */
final class TimeSections {
    private static final String ENTRIES = "Nanoseconds per request, each with the share admitted. ";

    private TimeSections() {}

    static Section workloads(Figures figures) {
        return Section.of(
                "workloads",
                "Workloads",
                ENTRIES + "A refusal is cheaper than an admission, so compare times only where the shares agree. Green"
                        + " is the fastest exact limiter, and amber did other work. A dash means that this run did not"
                        + " time the limiter there. The last section describes each workload.",
                Figures.groups(figures.mainCells(), Cell::jvm).stream()
                        .map(cells -> matrix(
                                figures,
                                Terms.jvm(figures, cells.get(0)),
                                cells,
                                "Workload",
                                cell -> Terms.load(figures, cell)))
                        .toList());
    }

    static Section sweeps(Figures figures) {
        var blocks = new ArrayList<Block>();
        sweep(figures, Sweep.THREADS, "Threads", Cell::threads, blocks);
        sweep(figures, Sweep.KEYS, "Keys", Cell::keys, blocks);
        sweep(figures, Sweep.LIMIT, "Limit", Cell::permits, blocks);
        for (List<Cell> cells : Figures.groups(figures.cells(Sweep.PATTERN), Cell::jvm)) {
            String caption = "Key patterns, " + Terms.jvm(figures, cells.get(0));
            blocks.add(new Block(matrix(figures, caption, cells, "Pattern", Cell::workload), null));
        }
        return new Section("sweeps", "Sweeps", ENTRIES + "In each sweep only one thing varies.", blocks);
    }

    private static void sweep(
            Figures figures, Sweep sweep, String title, ToLongFunction<Cell> step, List<Block> blocks) {
        Function<Cell, Object> fixed = cell -> title + ": " + cell.workload() + ", " + Terms.jvm(figures, cell);
        for (List<Cell> series : Figures.groups(figures.cells(sweep), fixed)) {
            List<Cell> cells =
                    series.stream().sorted(Comparator.comparingLong(step)).toList();
            Function<Cell, String> heading = cell -> Words.count(step.applyAsLong(cell));
            List<String> steps = cells.stream()
                    .map(cell -> heading.apply(cell)
                            + (sweep == Sweep.THREADS && figures.oversubscribed(cell.threads()) ? "*" : ""))
                    .toList();
            boolean crowded = steps.stream().anyMatch(name -> name.endsWith("*"));
            List<Curve> lines = timedIn(figures, cells).stream()
                    .map(contender -> new Curve(
                            contender.id(),
                            !contender.kind().competes(),
                            cells.stream()
                                    .map(cell -> figures.timed(contender.id(), cell)
                                            .map(Timed::nanos)
                                            .orElse(0.0))
                                    .toList()))
                    .toList();
            blocks.add(new Block(
                    matrix(figures, fixed.apply(cells.get(0)).toString(), cells, title, heading),
                    new Curves(crowded ? title + " (* more than cores)" : title, "Time per request", steps, lines)));
        }
    }

    /** A row for each cell, and a column for each contender timed in any of them. */
    private static Table matrix(
            Figures figures, String caption, List<Cell> cells, String title, Function<Cell, String> name) {
        var table = Table.of(cells)
                .caption(caption)
                .column(title, Kind.TEXT, cell -> named(figures, cell, name.apply(cell)));
        for (Contender contender : timedIn(figures, cells)) {
            table.column(
                    contender.id(),
                    Kind.NUMBER,
                    cell -> figures.timed(contender.id(), cell)
                            .map(row -> amongOthers(figures, row))
                            .orElse(Entry.ABSENT));
        }
        return table.build();
    }

    static Entry named(Figures figures, Cell cell, String name) {
        return new Entry(name).noting(figures.oversubscribed(cell.threads()) ? "more threads than cores" : "");
    }

    /** Limiters before reference rows, and among them those first that were timed most often. */
    private static List<Contender> timedIn(Figures figures, List<Cell> cells) {
        List<Timed> rows =
                cells.stream().flatMap(cell -> figures.in(cell).stream()).toList();
        return Figures.groups(rows, Timed::id).stream()
                .sorted(Comparator.comparing((List<Timed> own) -> !own.get(0).competes())
                        .thenComparing(own -> -own.size()))
                .map(own -> own.get(0).contender())
                .toList();
    }

    private static Entry amongOthers(Figures figures, Timed row) {
        Tone tone = row.equals(figures.yardstick(row.cell())) ? Tone.GOOD : Tone.PLAIN;
        return new Entry(Words.number(row.nanos()), figures.didOtherWork(row) ? Tone.WARN : tone)
                .noting(Figures.limits(row.contender()) ? Words.percent(row.shareAdmitted()) : "");
    }
}

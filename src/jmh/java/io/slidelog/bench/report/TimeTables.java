package io.slidelog.bench.report;

import static io.slidelog.bench.report.Table.number;
import static io.slidelog.bench.report.Table.text;

import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.report.Table.Column;
import io.slidelog.bench.report.Table.Entry;
import io.slidelog.bench.report.Table.Plot;
import io.slidelog.bench.report.Table.Row;
import io.slidelog.bench.report.Table.Tone;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Skipped;
import io.slidelog.bench.results.Timing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;

/** The tables of time per request. */
final class TimeTables {
    private TimeTables() {}

    /** One cell: its limiters by rank, those that were not measured, and then the reference rows, which have no rank. */
    static Table ranking(Figures figures, Cell cell) {
        List<Column> columns = List.of(
                text("Contender"),
                number("ns per request"),
                new Column("Mean, interval and each fork's samples", Table.Kind.PLOT),
                number("95% interval"),
                number("Time vs " + figures.yardstick(cell).id()),
                number("Admitted"),
                number("Allocated per request"),
                number("GC per sample"),
                text("Promise"));
        double scale = figures.in(cell).stream()
                .mapToDouble(row -> spread(row.timing()).getMax())
                .max()
                .orElseThrow();
        var rows = new ArrayList<Row>();
        for (Timed row : figures.in(cell)) {
            if (row.competes()) {
                rows.add(ranked(figures, row, (rows.size() + 1) + ". ", scale));
            }
        }
        for (Skipped skipped : figures.results().skipped()) {
            if (cell.equals(skipped.cell()) && skipped.measure().equals("time")) {
                var entries = new ArrayList<>(Collections.nCopies(columns.size(), Table.ABSENT));
                entries.set(0, new Entry(skipped.contender()).noting("not measured"));
                entries.set(2, new Entry(skipped.reason(), Tone.MUTED));
                rows.add(new Row(entries, true));
            }
        }
        figures.in(cell).stream()
                .filter(row -> !row.competes())
                .forEach(row -> rows.add(ranked(figures, row, "", scale)));
        String caption = Words.cell(cell) + ": " + Words.count(cell.requests(), "request") + " on "
                + Words.count(cell.keys(), "key") + ", " + Words.limit(cell.permits(), cell.windowNanos())
                + (figures.oversubscribed(cell.threads()) ? "; more threads than cores" : "");
        return new Table(caption, columns, rows);
    }

    private static Row ranked(Figures figures, Timed row, String rank, double scale) {
        Timing timing = row.timing();
        Entry admitted = new Entry(Words.percent(row.shareAdmitted()));
        if (figures.didOtherWork(row)) {
            admitted = new Entry(admitted.text(), Tone.WARN).noting("other work");
        }
        return new Row(
                List.of(
                        new Entry(rank + row.id()),
                        new Entry(Words.number(row.mean())),
                        new Entry(plot(row, scale), promise(row.contender()).tone()),
                        new Entry(Words.interval(row.time()), Tone.MUTED),
                        new Entry(Words.times(
                                row.mean() / figures.yardstick(timing.cell()).mean())),
                        Figures.limits(row.contender()) ? admitted : Table.ABSENT,
                        new Entry(Words.bytes(timing.bytesPerRequest())),
                        new Entry(Words.number(timing.gcMillisPerSample()) + " ms"),
                        promise(row.contender())),
                !row.competes());
    }

    static Entry promise(Contender contender) {
        Tone tone =
                switch (contender.promise()) {
                    case EXACT -> Tone.GOOD;
                    case NONE -> Tone.BAD;
                    case NEVER_OVER, RATE_AND_BURST, COUNT_PER_WINDOW -> Tone.WARN;
                };
        return new Entry(Words.promise(contender), contender.kind().competes() ? tone : Tone.MUTED);
    }

    /** Nanoseconds per request over all samples. */
    static DoubleSummaryStatistics spread(Timing timing) {
        return timing.samples().stream()
                .mapToDouble(sample -> (double) sample.nanos() / timing.cell().requests())
                .summaryStatistics();
    }

    private static Plot plot(Timed row, double scale) {
        int requests = row.timing().cell().requests();
        List<List<Integer>> forks = row.timing().forks().stream()
                .map(fork -> fork.samples().stream()
                        .map(sample -> thousandths((double) sample.nanos() / requests, scale))
                        .distinct()
                        .toList())
                .toList();
        return new Plot(
                thousandths(row.mean(), scale),
                thousandths(row.time().low(), scale),
                thousandths(row.time().high(), scale),
                forks);
    }

    private static int thousandths(double value, double scale) {
        return (int) Math.min(1000, Math.round(1000 * value / scale));
    }

    /** Several cells side by side, with a row for each contender timed in any of them. */
    static Table sideBySide(Figures figures, String caption, List<Cell> cells, Function<Cell, String> heading) {
        var columns = new ArrayList<>(List.of(text("Contender")));
        for (Cell cell : cells) {
            String crowded = figures.oversubscribed(cell.threads()) ? " (more threads than cores)" : "";
            columns.add(number(heading.apply(cell) + crowded));
        }
        var rows = new ArrayList<Row>();
        for (Contender contender : timedIn(figures, cells)) {
            var entries = new ArrayList<>(List.of(new Entry(contender.id())));
            for (Cell cell : cells) {
                entries.add(figures.timed(contender.id(), cell)
                        .map(row -> amongOthers(figures, row))
                        .orElse(Table.ABSENT));
            }
            rows.add(new Row(entries, !contender.kind().competes()));
        }
        return new Table(caption, columns, rows);
    }

    /** Limiters before reference rows, and otherwise in the order of their first cell. */
    static List<Contender> timedIn(Figures figures, List<Cell> cells) {
        return cells.stream()
                .flatMap(cell -> figures.in(cell).stream())
                .map(Timed::contender)
                .distinct()
                .sorted(Comparator.comparing(contender -> !contender.kind().competes()))
                .toList();
    }

    private static Entry amongOthers(Figures figures, Timed row) {
        Timed yardstick = figures.yardstick(row.timing().cell());
        Entry entry = new Entry(Words.number(row.mean()), row.equals(yardstick) ? Tone.GOOD : Tone.PLAIN);
        if (figures.didOtherWork(row)) {
            entry = new Entry(entry.text(), Tone.WARN);
        }
        return Figures.limits(row.contender()) ? entry.noting(Words.percent(row.shareAdmitted())) : entry;
    }
}

package io.slidelog.bench.report;

import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.report.Section.Block;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Cell.Sweep;
import io.slidelog.bench.results.Contender;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The sections that set the times of several cells side by side. */
final class TimeSections {
    private TimeSections() {}

    static Section workloads(Figures figures) {
        List<Block> blocks = groups(figures.mainCells(), Words::dispatch).stream()
                .map(cells -> {
                    String dispatch = Words.dispatch(cells.get(0));
                    return new Block(TimeTables.sideBySide(figures, dispatch, cells, Cell::workload), null, dispatch);
                })
                .toList();
        return new Section(
                "workloads",
                "Workloads",
                "Nanoseconds per request, each with the share admitted. A refusal is cheaper than an admission, so"
                        + " compare times only where the shares agree.",
                blocks);
    }

    static Section sweeps(Figures figures) {
        var blocks = new ArrayList<Block>();
        sweep(figures, Sweep.THREADS, "Threads", Cell::threads, blocks);
        sweep(figures, Sweep.KEYS, "Keys", Cell::keys, blocks);
        sweep(figures, Sweep.LIMIT, "Limit", Cell::permits, blocks);
        for (List<Cell> cells : groups(figures.cells(Sweep.PATTERN), Words::dispatch)) {
            String caption = "Key patterns: " + Words.dispatch(cells.get(0));
            blocks.add(new Block(TimeTables.sideBySide(figures, caption, cells, Cell::workload)));
        }
        return new Section(
                "sweeps",
                "Sweeps",
                "Nanoseconds per request, each with the share admitted, as one thing varies.",
                blocks);
    }

    private static void sweep(
            Figures figures, Sweep sweep, String title, ToLongFunction<Cell> step, List<Block> blocks) {
        Function<Cell, String> fixed =
                cell -> sweep == Sweep.THREADS ? cell.workload() : cell.workload() + ", " + Words.dispatch(cell);
        for (List<Cell> series : groups(figures.cells(sweep), fixed)) {
            List<Cell> cells =
                    series.stream().sorted(Comparator.comparingLong(step)).toList();
            Function<Cell, String> heading = cell -> Words.count(step.applyAsLong(cell));
            List<String> steps = cells.stream()
                    .map(cell -> heading.apply(cell)
                            + (sweep == Sweep.THREADS && figures.oversubscribed(cell.threads()) ? "*" : ""))
                    .toList();
            boolean crowded = steps.stream().anyMatch(name -> name.endsWith("*"));
            var lines = new ArrayList<Chart.Line>();
            for (Contender contender : TimeTables.timedIn(figures, cells)) {
                var values = new ArrayList<@Nullable Double>();
                cells.forEach(cell -> values.add(
                        figures.timed(contender.id(), cell).map(Timed::mean).orElse(null)));
                lines.add(new Chart.Line(contender.id(), !contender.kind().competes(), values));
            }
            String caption = title + ": " + fixed.apply(cells.get(0));
            blocks.add(new Block(
                    TimeTables.sideBySide(figures, caption, cells, heading),
                    new Chart(crowded ? title + " (* more than cores)" : title, "Time per request", steps, lines),
                    ""));
        }
    }

    /** The items that share a key, in the order met. */
    static <T> Collection<List<T>> groups(List<T> items, Function<T, String> key) {
        return items.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}

package io.slidelog.bench.measure;

import io.slidelog.Limit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Cell.Dispatch;
import io.slidelog.bench.results.Cell.Sweep;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.workload.KeyStreams;
import io.slidelog.bench.workload.Workload;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The cells of a plan. All come out with {@link Sweep#NONE}, so that equal conditions are measured only once. */
final class Cells {
    private final Plan plan;
    private final Map<Workload, Integer> distinctKeys = new EnumMap<>(Workload.class);

    Cells(Plan plan) {
        this.plan = plan;
    }

    static Workload workload(Cell cell) {
        return Workload.valueOf(cell.workload().toUpperCase(Locale.ROOT).replace('-', '_'));
    }

    /** The cells of one series, which for {@link Sweep#NONE} is the main cells, headline first. */
    List<Cell> of(Sweep sweep) {
        int threads = plan.mostThreads();
        return switch (sweep) {
            case NONE -> main();
            case THREADS ->
                IntStream.concat(
                                IntStream.iterate(1, count -> count < threads, count -> 2 * count),
                                IntStream.of(threads, 2 * threads))
                        .mapToObj(count -> direct(plan.headline(), count))
                        .toList();
            case KEYS ->
                IntStream.of(1, 100, 1_000, 10_000)
                        .map(thousandths -> (int) Math.max(1, (long) plan.requests() * thousandths / 1_000))
                        .distinct()
                        .mapToObj(keys -> cycle(keys, threads, plan.limit()))
                        .toList();
            case LIMIT ->
                LongStream.of(10, 100, 1_000, 10_000)
                        .mapToObj(permits -> new Limit(permits, plan.limit().window()))
                        .map(limit -> cell(Workload.ZIPF, Dispatch.DIRECT, threads, limit))
                        .toList();
            case PATTERN ->
                Stream.of(Workload.UNIFORM, Workload.SEQUENTIAL, Workload.HIGH_BITS, Workload.COLLIDING)
                        .map(workload -> direct(workload, threads))
                        .toList();
        };
    }

    /** The headline workload runs in every way asked for; the others in the first way only. */
    private List<Cell> main() {
        List<Cell> cells = new ArrayList<>();
        for (Workload workload : plan.workloads()) {
            boolean headline = workload == plan.headline();
            for (Dispatch dispatch :
                    headline ? plan.dispatches() : plan.dispatches().subList(0, 1)) {
                // A JVM's carrier threads are fixed when it starts.
                boolean once = dispatch == Dispatch.VIRTUAL || !(headline || onAllThreadCounts(workload));
                for (int threads : once ? List.of(plan.mostThreads()) : plan.threads()) {
                    cells.add(cell(workload, dispatch, threads, plan.limit()));
                }
            }
        }
        return cells;
    }

    /** Besides the headline, full takes the two workloads in which threads meet on the same keys. */
    private boolean onAllThreadCounts(Workload workload) {
        return plan.threadsChosen()
                || (plan.preset() == Preset.FULL && (workload == Workload.ZIPF || workload == Workload.HOT_OPEN));
    }

    Cell direct(Workload workload, int threads) {
        return cell(workload, Dispatch.DIRECT, threads, plan.limit());
    }

    /** Distinct keys that take turns, for at least the plan's requests. */
    Cell cycle(int keys, int threads, Limit limit) {
        return cell(Workload.CYCLE, Dispatch.DIRECT, threads, Math.max(keys, plan.requests()), keys, limit);
    }

    private Cell cell(Workload workload, Dispatch dispatch, int threads, Limit limit) {
        int keys = distinctKeys.computeIfAbsent(
                workload, missing -> KeyStreams.distinct(plan.streams().keys(workload, plan.requests(), 0)));
        return cell(workload, dispatch, threads, plan.requests(), keys, workload.limit(limit));
    }

    static Cell cell(Workload workload, Dispatch dispatch, int threads, int requests, int keys, Limit limit) {
        long windowNanos = limit.window().toNanos();
        return new Cell(
                Names.of(workload), dispatch, threads, requests, keys, limit.permits(), windowNanos, Sweep.NONE);
    }

    /** The same conditions, as a point of a series. */
    static Cell in(Sweep sweep, Cell cell) {
        return new Cell(
                cell.workload(),
                cell.dispatch(),
                cell.threads(),
                cell.requests(),
                cell.keys(),
                cell.permits(),
                cell.windowNanos(),
                sweep);
    }
}

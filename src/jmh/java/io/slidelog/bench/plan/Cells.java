package io.slidelog.bench.plan;

import io.slidelog.Limit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Cell.Call;
import io.slidelog.bench.results.Cell.Dispatch;
import io.slidelog.bench.results.Cell.Sweep;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.workload.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The cells of a plan, on its first JVM. */
public final class Cells {
    /** The mean permits of a weighted request. The limit is as many times larger, so about as many requests pass. */
    public static final int MEAN_WEIGHT = 1_000;

    private final Plan plan;
    private final Map<Map.Entry<Workload, Integer>, Integer> distinctKeys = new HashMap<>();

    Cells(Plan plan) {
        this.plan = plan;
    }

    /** A cell outside any sweep, under the limits that its workload and its call make of those asked for. */
    public static Cell of(
            Question question, Dispatch dispatch, int threads, int requests, int keys, List<Limit> asked) {
        long weight = question.call() == Call.WEIGHTED || question.call() == Call.HOLD ? MEAN_WEIGHT : 1;
        List<Cell.OtherLimit> limits = question.workload().limits(asked).stream()
                .map(limit -> new Cell.OtherLimit(
                        Math.min(Integer.MAX_VALUE, weight * limit.permits()),
                        limit.window().toNanos()))
                .toList();
        return new Cell(
                Names.of(question.workload()),
                dispatch,
                threads,
                requests,
                keys,
                limits.get(0).permits(),
                limits.get(0).windowNanos(),
                Sweep.NONE,
                question.call(),
                question.keyType(),
                List.copyOf(limits.subList(1, limits.size())),
                0);
    }

    /** All of a cell's limits, the longest window first. */
    public static List<Limit> limits(Cell cell) {
        return Stream.concat(
                        Stream.of(new Cell.OtherLimit(cell.permits(), cell.windowNanos())), cell.otherLimits().stream())
                .map(limit -> new Limit(limit.permits(), Duration.ofNanos(limit.windowNanos())))
                .toList();
    }

    static Question question(Cell cell) {
        return new Question(Workload.named(cell.workload()), cell.call(), cell.keyType());
    }

    /** The cells of one series, which for {@link Sweep#NONE} is the main cells, headline first. */
    List<Cell> series(Sweep sweep) {
        int threads = plan.mostThreads();
        Stream<Cell> cells =
                switch (sweep) {
                    case NONE -> main().stream();
                    case THREADS ->
                        IntStream.concat(
                                        IntStream.iterate(1, count -> count < threads, count -> 2 * count),
                                        IntStream.of(threads, 2 * threads))
                                .mapToObj(count ->
                                        cell(plan.headline(), Dispatch.DIRECT, count, plan.requests(), plan.limits()));
                    case KEYS ->
                        IntStream.of(1, 100, 1_000, 10_000)
                                .map(thousandths -> (int) Math.max(1, (long) plan.requests() * thousandths / 1_000))
                                .distinct()
                                .mapToObj(keys -> cycle(threads, Math.max(keys, plan.requests()), keys, plan.limits()));
                    case LIMIT ->
                        LongStream.of(10, 100, 1_000, 10_000)
                                .mapToObj(permits ->
                                        List.of(new Limit(permits, plan.limit().window())))
                                .map(limit -> cell(
                                        Question.plain(Workload.ZIPF),
                                        Dispatch.DIRECT,
                                        threads,
                                        plan.requests(),
                                        limit));
                    case PATTERN ->
                        Stream.of(Workload.UNIFORM, Workload.SEQUENTIAL, Workload.HIGH_BITS, Workload.COLLIDING)
                                .map(workload -> direct(Question.plain(workload)));
                };
        return cells.map(cell -> cell.in(sweep)).toList();
    }

    /** The headline question is asked in every way that the plan names; the others in the first way only. */
    private List<Cell> main() {
        List<Cell> cells = new ArrayList<>();
        for (Question question : plan.questions()) {
            boolean headline = question.equals(plan.headline());
            for (Dispatch dispatch :
                    headline ? plan.dispatches() : plan.dispatches().subList(0, 1)) {
                // A JVM's carrier threads are fixed when it starts.
                boolean once = dispatch == Dispatch.VIRTUAL || !(headline || onAllThreadCounts(question.workload()));
                for (int threads : once ? List.of(plan.mostThreads()) : plan.threads()) {
                    cells.add(cell(question, dispatch, threads, plan.requests(), plan.limits()));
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

    Cell direct(Question question) {
        return cell(question, Dispatch.DIRECT, plan.mostThreads(), plan.requests(), plan.limits());
    }

    /** Distinct keys that take turns. */
    static Cell cycle(int threads, int requests, int keys, List<Limit> limits) {
        return of(Question.plain(Workload.CYCLE), Dispatch.DIRECT, threads, requests, keys, limits);
    }

    Cell cell(Question question, Dispatch dispatch, int threads, int requests, List<Limit> limits) {
        int keys = distinctKeys.computeIfAbsent(
                Map.entry(question.workload(), requests),
                missing -> question.workload().traffic(plan.keys(), requests, 0).distinctKeys());
        return of(question, dispatch, threads, requests, keys, limits);
    }
}

package io.slidelog.bench.plan;

import io.slidelog.Limit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Cell.Dispatch;
import io.slidelog.bench.results.Cell.Sweep;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Contender.Kind;
import io.slidelog.bench.workload.Workload;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Everything that a plan measures, and how much effort goes into each part. */
public final class Schedule {
    /** In a sweep, a contender that needs longer than this for one sample has made its point. */
    private static final double SWEEP_PATIENCE_SECONDS = 8;

    private static final int ANY = Integer.MAX_VALUE;
    private static final int CPU_SAMPLES = 1_200;
    private static final long AUDIT_PERMITS = 1_000;
    private static final Duration SHORTEST_MEMORY_WINDOW = Duration.ofMinutes(1);

    private final Plan plan;
    private final Preset preset;
    private final Cells cells;
    private final Cell headline;
    private final Lineup lineup;

    /** Makes each workload's keys once, to count them. */
    public Schedule(Plan plan) {
        this.plan = plan;
        preset = plan.preset();
        cells = new Cells(plan);
        headline = cells.series(Sweep.NONE).get(0);
        lineup = new Lineup(plan, headline);
    }

    /** Every cell that is timed, one JVM after another, and on each the headline first. */
    public List<Cell> timedCells() {
        if (!plan.measures().contains(Measure.TIME)) {
            return List.of();
        }
        List<Cell> onOne = Stream.concat(
                        Stream.of(Sweep.NONE), plan.sweeps().stream().sorted())
                .flatMap(sweep -> cells.series(sweep).stream())
                .toList();
        return IntStream.range(0, plan.jvms().size())
                .boxed()
                .flatMap(jvm -> onOne.stream()
                        .filter(cell -> cell.dispatch() != Dispatch.VIRTUAL
                                || plan.jvms().get(jvm).hasVirtualThreads())
                        .map(cell -> cell.on(jvm)))
                .toList();
    }

    /** Those who are timed in the cell, with the classic designs last, since they are the least likely to be close. */
    public List<Contender> lineup(Cell cell) {
        return plan.contenders().stream()
                .filter(contender -> lineup.takesPart(contender, cell))
                .sorted(Comparator.comparing(contender -> Lineup.CLASSIC.contains(contender.id())))
                .toList();
    }

    /** Whether this is the headline cell, on whichever JVM. */
    public boolean isHeadline(Cell cell) {
        return cell.on(0).equals(headline);
    }

    /**
     * In how many JVMs a contender is timed. Even one that is far behind gets three, since the interval of two is so
     * wide that it could tie with anybody. A sweep shows a shape and names no winner, so it needs no narrow interval.
     *
     * @param leading whether the pilot put it among the fastest in this cell
     */
    public int starts(Cell cell, boolean leading) {
        if (plan.forks() != null) {
            return plan.forks();
        }
        if (cell.sweep() != Sweep.NONE) {
            return preset.pick(1, 2, 2, 2);
        }
        return leading && isHeadline(cell) ? preset.pick(1, 6, 6, 6) : preset.pick(1, 3, 3, 3);
    }

    /** What each of those JVMs spends on the cell. */
    public Step timing(Contender contender, Cell cell, boolean leading) {
        Effort effort = isHeadline(cell)
                ? Effort.of(preset.pick(0.04, 0.3, 0.3, 1.0), 0)
                : Effort.of(preset.pick(0.01, 0.1, 0.1, 0.3), 0);
        if (plan.seconds() != null) {
            effort = effort.sampling(plan.seconds(), 1, ANY);
        } else if (cell.sweep() != Sweep.NONE) {
            effort = effort.withPatience(SWEEP_PATIENCE_SECONDS);
        } else if (preset == Preset.FULL && isHeadline(cell)) {
            int starts = starts(cell, leading);
            double seconds = contender.kind() == Kind.DESIGN ? 45.0 / starts : 2;
            effort = effort.withWholeWarmUp().sampling(seconds, (12 + starts - 1) / starts, ANY);
        } else if (leading && preset != Preset.SMOKE) {
            effort = isHeadline(cell)
                    ? effort.sampling(0, 3, 3)
                    : effort.sampling(preset.pick(0.0, 0.1, 0.3, 1.0), 1, preset.pick(1, 2, 2, 5));
            // Only a whole pass meets the branches of a large table, and to compile those costs a sample dearly.
            effort = preset == Preset.STANDARD ? effort : effort.withWholeWarmUp();
        }
        return new Step(Measure.TIME, cell, effort);
    }

    /** A single request of the cell's kind, for a limiter that expects this many keys. */
    public static Step token(Cell cell, int keys) {
        return new Step(
                Measure.TIME,
                Cells.of(Cells.question(cell), Dispatch.DIRECT, 1, 1, keys, Cells.limits(cell)),
                Effort.of(0, 0));
    }

    /** Stands for the main cell with the most keys, to see who needs a large heap. */
    public Step mostKeys() {
        int keys = cells.series(Sweep.NONE).stream().mapToInt(Cell::keys).max().orElseThrow();
        return token(Cells.cycle(1, 1, 1, List.of(plan.limit())), keys);
    }

    /** What is measured of a contender besides time, all on the first JVM. */
    public List<Step> steps(Contender contender, Measure measure) {
        boolean limiter = contender.kind().competes();
        boolean orFloor = limiter || contender.kind() == Kind.FLOOR;
        Stream<Step> steps =
                switch (measure) {
                    case AUDIT -> limiter ? audits() : Stream.empty();
                    case LATENCY -> orFloor ? latencies() : Stream.empty();
                    case PAUSE -> orFloor ? pauses() : Stream.empty();
                    case MEMORY -> limiter ? memory(contender) : Stream.empty();
                    case PROFILE -> lineup.isProfiled(contender) ? profiles(contender) : Stream.empty();
                    case TIME, REDIS -> Stream.empty();
                };
        return plan.measures().contains(measure) ? steps.toList() : List.of();
    }

    /** Half the cores send, since senders spin and the collector needs somewhere to run. */
    private Stream<Step> latencies() {
        int threads = Math.max(1, plan.mostThreads() / 2);
        int keys = Math.max(1, plan.requests() / preset.pick(1, 4, 2, 1));
        Cell growth = Cells.of(Question.plain(Workload.UNIFORM), Dispatch.DIRECT, threads, keys, keys, plan.limits());
        int fewer = Math.max(1, keys / 4);
        Cell churn =
                Cells.of(Question.plain(Workload.CHURN), Dispatch.DIRECT, threads, fewer, fewer / 2 + 1, plan.limits());
        double warmUp = preset.pick(0.02, 0.15, 0.2, 0.3);
        return Stream.of(growth, churn)
                .map(cell ->
                        new Step(Measure.LATENCY, cell, Effort.of(warmUp, (double) cell.requests() / plan.rate())));
    }

    private Stream<Step> audits() {
        Limit audited = new Limit(
                Math.min(AUDIT_PERMITS, plan.limit().permits()), Duration.ofMillis(preset.pick(60, 150, 300, 500)));
        return Stream.of(1, Math.max(2, plan.mostThreads()))
                .map(threads ->
                        Cells.of(Question.plain(Workload.HOT), Dispatch.DIRECT, threads, 1, 1, List.of(audited)))
                .map(cell -> new Step(Measure.AUDIT, cell, Effort.of(0, 0)));
    }

    /** First idle and full keys, and then keys in use. A quarter of the keys leave a table that doubles just as full. */
    private Stream<Step> memory(Contender contender) {
        // Keys must not expire while they are being counted.
        Duration lasting = Collections.max(List.of(plan.limit().window(), SHORTEST_MEMORY_WINDOW));
        List<Limit> limit = List.of(new Limit(plan.limit().permits(), lasting));
        int requests = plan.requests() / (preset == Preset.STANDARD && plan.requests() >= preset.requests() ? 4 : 1);
        double seconds = preset.pick(0.03, 0.2, 0.2, 0.3);
        return Stream.concat(
                        Stream.of(Cells.cycle(1, requests, requests, limit)),
                        Stream.of(Workload.REGULARS, Workload.WEB)
                                .filter(workload -> lineup.isWeighedInUse(contender))
                                .map(workload ->
                                        cells.cell(Question.plain(workload), Dispatch.DIRECT, 1, requests, limit)))
                .map(cell -> new Step(Measure.MEMORY, cell, Effort.of(seconds, seconds)));
    }

    private Stream<Step> pauses() {
        Effort effort = Effort.of(preset.pick(0.02, 0.2, 0.2, 0.2), 0).withPatience(SWEEP_PATIENCE_SECONDS);
        return Stream.of(plan.requests(), 10 * plan.requests())
                .map(keys -> new Step(Measure.PAUSE, Cells.cycle(1, keys, keys, plan.limits()), effort));
    }

    /** A workload is profiled with the first call and key type that the plan asks of it. */
    private Stream<Step> profiles(Contender contender) {
        Set<Workload> also = preset == Preset.FULL ? Set.of(Workload.ZIPF, Workload.HOT_OPEN) : Set.of();
        // A run that only profiles has time for every workload.
        boolean all = plan.measures().equals(Set.of(Measure.PROFILE));
        Effort effort = preset == Preset.SMOKE
                ? Effort.of(0.02, 0).sampling(0.03, 20, ANY)
                : Effort.of(0.3, 0).sampling(0.3, CPU_SAMPLES, ANY);
        return plan.questions().stream()
                .map(Question::workload)
                .distinct()
                .filter(workload -> all
                        || workload == plan.headline().workload()
                        || (also.contains(workload) && contender.kind().competes()))
                .flatMap(workload -> plan.questions().stream()
                        .filter(question -> question.workload() == workload)
                        .limit(1))
                .map(cells::direct)
                .filter(cell -> lineup.takesPart(contender, cell))
                .map(cell -> new Step(Measure.PROFILE, cell, effort));
    }
}

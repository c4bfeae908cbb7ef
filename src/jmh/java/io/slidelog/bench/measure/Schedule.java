package io.slidelog.bench.measure;

import io.slidelog.Limit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Cell.Dispatch;
import io.slidelog.bench.results.Cell.Sweep;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Contender.Kind;
import io.slidelog.bench.workload.Workload;
import io.slidelog.local.Design;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns a plan into JVMs to start, in order.
 *
 * <p>A JVM serves one contender, so that no call site sees two. It may serve several cells, the same ones in the same
 * order for everybody, and the headline cell always comes first in its JVM. Within a fork the contenders take turns at
 * each group of cells, and each fork starts at another contender, so that a machine's drift falls on all alike.
 */
final class Schedule {
    /** In a sweep, a contender that needs longer than this for one sample has made its point. */
    private static final double SWEEP_PATIENCE_SECONDS = 8;

    /** The same warm-up as the designs get on full's headline cell, but less sampling. */
    private static final Effort FULL_HEADLINE_OF_OTHERS = Preset.FULL.headline.sampling(2, 2);

    /** Full's other cells decide recommendations too, so they get more samples than a point of a sweep. */
    private static final Effort FULL_OUTSIDE_SWEEPS = Effort.of(0.3, 1);

    /** A sweep shows a shape and names no winner, so it needs no narrow interval. */
    private static final int SWEEP_FORKS = 2;

    private static final String HEADLINE_GROUP = "headline";
    private static final int CPU_SAMPLES = 1_200;
    private static final long AUDIT_PERMITS = 1_000;
    private static final Duration SHORTEST_MEMORY_WINDOW = Duration.ofMinutes(1);

    private final Plan plan;
    private final Preset preset;
    private final Cells cells;

    Schedule(Plan plan) {
        this.plan = plan;
        preset = plan.preset();
        cells = new Cells(plan);
    }

    /** Every cell that is timed, under each series that it belongs to, headline first. */
    List<Cell> timedCells() {
        if (!plan.measures().contains(Measure.TIME)) {
            return List.of();
        }
        return Stream.concat(Stream.of(Sweep.NONE), plan.sweeps().stream().sorted())
                .flatMap(sweep -> cells.of(sweep).stream().map(cell -> Cells.in(sweep, cell)))
                .toList();
    }

    boolean takesPart(Contender contender, Cell cell) {
        return switch (cell.sweep()) {
            case NONE ->
                switch (contender.kind()) {
                    case BATCHED -> cell.dispatch() == Dispatch.DIRECT && Cells.workload(cell) == plan.headline();
                    case HARNESS -> cell.dispatch() != Dispatch.DIRECT;
                    default -> true;
                };
            case THREADS, KEYS -> contender.kind().competes() || contender.kind() == Kind.FLOOR;
            case LIMIT -> contender.kind().competes();
            case PATTERN -> contender.id().equals(Design.LOCK_FREE.id()) || contender.kind() == Kind.USER;
        };
    }

    List<Job> jobs() {
        List<Job> jobs = new ArrayList<>();
        List<List<Cell>> groups = groups();
        int headlineForks = Objects.requireNonNullElse(plan.forks(), preset.headlineForks);

        for (int fork = 0; fork < headlineForks; fork++) {
            int shift = fork * plan.contenders().size() / headlineForks;
            int round = fork;
            for (List<Cell> group : groups) {
                List<Cell> members =
                        group.stream().filter(cell -> round < forks(cell)).toList();
                addRound(jobs, shift, contender -> timing(contender, members, groups));
            }
        }
        addRound(
                jobs,
                0,
                contender -> Stream.concat(latency(contender).stream(), auditAndMemory(contender).stream())
                        .toList());
        addRound(jobs, 0, this::pauses);
        addRound(jobs, 0, this::profiles);
        return preset == Preset.SMOKE && headlineForks == 1 ? oneForEachContender(jobs) : jobs;
    }

    /** Starting JVMs would be most of a smoke run. */
    private static List<Job> oneForEachContender(List<Job> jobs) {
        Map<String, Job> merged = new LinkedHashMap<>();
        for (Job job : jobs) {
            merged.merge(
                    job.contender(),
                    job,
                    (first, second) -> new Job(
                            first.contender(),
                            Stream.concat(first.steps().stream(), second.steps().stream())
                                    .toList()));
        }
        return List.copyOf(merged.values());
    }

    private void addRound(List<Job> jobs, int shift, Function<Contender, List<Step>> steps) {
        List<Contender> order = new ArrayList<>(plan.contenders());
        Collections.rotate(order, -shift);
        for (Contender contender : order) {
            List<Step> wanted = steps.apply(contender).stream()
                    .filter(step -> plan.measures().contains(step.measure()))
                    .toList();
            if (!wanted.isEmpty()) {
                jobs.add(new Job(contender.id(), wanted));
            }
        }
    }

    /** The timed cells, in the groups that share a JVM. */
    private List<List<Cell>> groups() {
        Map<String, List<Cell>> groups = new LinkedHashMap<>();
        for (Cell cell : timedCells()) {
            groups.computeIfAbsent(group(cell), name -> new ArrayList<>()).add(cell);
        }
        return List.copyOf(groups.values());
    }

    private String group(Cell cell) {
        if (cell.sweep() == Sweep.THREADS || (preset != Preset.FULL && cell.sweep() == Sweep.NONE)) {
            return HEADLINE_GROUP;
        }
        if (cell.sweep() == Sweep.KEYS || cell.sweep() == Sweep.PATTERN) {
            return cell.sweep().name();
        }
        Workload workload = Cells.workload(cell);
        if (workload == plan.headline()) {
            return HEADLINE_GROUP;
        }
        return switch (workload) {
            case RETURNING -> plan.headline() == Workload.UNIFORM ? HEADLINE_GROUP : "growing";
            case ZIPF, HOT -> "refusing";
            case HOT_OPEN, CHURN -> "expiring";
            default -> "growing";
        };
    }

    private int forks(Cell cell) {
        if (plan.forks() != null) {
            return plan.forks();
        }
        if (cell.sweep() != Sweep.NONE) {
            return Math.min(SWEEP_FORKS, preset.forks);
        }
        boolean headlineAtAnyThreads = Cells.workload(cell) == plan.headline()
                && cell.dispatch() == plan.dispatches().get(0);
        return headlineAtAnyThreads ? preset.headlineForks : preset.forks;
    }

    private List<Step> timing(Contender contender, List<Cell> members, List<List<Cell>> groups) {
        Set<Cell> measured = new HashSet<>();
        List<Step> steps = new ArrayList<>();
        for (Cell cell : groups.stream().flatMap(List::stream).toList()) {
            Cell conditions = Cells.in(Sweep.NONE, cell);
            if (takesPart(contender, cell) && measured.add(conditions) && members.contains(cell)) {
                boolean headline = cell.equals(groups.get(0).get(0));
                steps.add(new Step(Measure.TIME, conditions, effort(contender, cell, headline)));
            }
        }
        return steps;
    }

    private Effort effort(Contender contender, Cell cell, boolean headline) {
        Effort effort = headline ? preset.headline : preset.other;
        if (plan.seconds() != null) {
            return effort.sampling(plan.seconds(), 1);
        }
        if (headline && preset == Preset.FULL && contender.kind() != Kind.DESIGN) {
            return FULL_HEADLINE_OF_OTHERS;
        }
        if (cell.sweep() != Sweep.NONE) {
            return effort.withPatience(SWEEP_PATIENCE_SECONDS);
        }
        return !headline && preset == Preset.FULL ? FULL_OUTSIDE_SWEEPS : effort;
    }

    /** Half the cores send, since senders spin and the collector needs somewhere to run. */
    private List<Step> latency(Contender contender) {
        if (!contender.kind().competes() && contender.kind() != Kind.FLOOR) {
            return List.of();
        }
        int threads = Math.max(1, plan.mostThreads() / 2);
        int keys = Math.max(1, plan.requests() / preset.pick(1, 2, 1));
        Cell growth = Cells.cell(Workload.UNIFORM, Dispatch.DIRECT, threads, keys, keys, plan.limit());
        int fewer = Math.max(1, keys / 4);
        Cell churn = Cells.cell(
                Workload.CHURN, Dispatch.DIRECT, threads, fewer, fewer / 2 + 1, Workload.CHURN.limit(plan.limit()));
        double warmUp = preset.pick(0.02, 0.25, 0.3);
        return Stream.of(growth, churn)
                .map(cell -> new Step(Measure.LATENCY, cell, Effort.of(warmUp, (double) cell.requests() / plan.rate())))
                .toList();
    }

    private List<Step> auditAndMemory(Contender contender) {
        if (!contender.kind().competes()) {
            return List.of();
        }
        List<Step> steps = new ArrayList<>();
        Duration window = Duration.ofMillis(preset.pick(60, 300, 500));
        Limit audited = new Limit(Math.min(AUDIT_PERMITS, plan.limit().permits()), window);
        for (int threads : List.of(1, Math.max(2, plan.mostThreads()))) {
            Cell cell = Cells.cell(Workload.HOT, Dispatch.DIRECT, threads, 1, 1, audited);
            steps.add(new Step(Measure.AUDIT, cell, Effort.of(0, Auditor.WINDOWS * window.toMillis() / 1e3)));
        }
        // Keys must not expire while they are being counted.
        Duration lasting = Collections.max(List.of(plan.limit().window(), SHORTEST_MEMORY_WINDOW));
        Cell cell = cells.cycle(plan.requests(), 1, new Limit(plan.limit().permits(), lasting));
        double seconds = preset.pick(0.03, 0.2, 0.3);
        steps.add(new Step(Measure.MEMORY, cell, Effort.of(seconds, seconds)));
        return steps;
    }

    private List<Step> pauses(Contender contender) {
        if (!contender.kind().competes() && contender.kind() != Kind.FLOOR) {
            return List.of();
        }
        Effort effort = preset.other.withPatience(SWEEP_PATIENCE_SECONDS);
        return Stream.of(plan.requests(), 10 * plan.requests())
                .map(keys -> new Step(Measure.PAUSE, cells.cycle(keys, 1, plan.limit()), effort))
                .toList();
    }

    private List<Step> profiles(Contender contender) {
        if (contender.kind() == Kind.HARNESS) {
            return List.of();
        }
        Set<Workload> also = preset == Preset.FULL ? Set.of(Workload.ZIPF, Workload.HOT_OPEN) : Set.of();
        // A run that only profiles has time for every workload.
        boolean all = plan.measures().equals(Set.of(Measure.PROFILE));
        Effort effort = preset == Preset.SMOKE
                ? Effort.of(0.02, 0).sampling(0.03, 20)
                : Effort.of(0.4, 0).sampling(0.45, CPU_SAMPLES);
        return plan.workloads().stream()
                .filter(workload -> all
                        || workload == plan.headline()
                        || (also.contains(workload) && contender.kind().competes()))
                .map(workload -> new Step(Measure.PROFILE, cells.direct(workload, plan.mostThreads()), effort))
                .toList();
    }
}

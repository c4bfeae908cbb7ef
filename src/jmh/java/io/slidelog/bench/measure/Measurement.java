package io.slidelog.bench.measure;

import io.slidelog.bench.plan.Measure;
import io.slidelog.bench.plan.Plan;
import io.slidelog.bench.plan.Preset;
import io.slidelog.bench.plan.Question;
import io.slidelog.bench.plan.Schedule;
import io.slidelog.bench.plan.Step;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Environment;
import io.slidelog.bench.results.MeasuringJvm;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.MemoryInUse;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Redis;
import io.slidelog.bench.results.Requirements;
import io.slidelog.bench.results.Results;
import io.slidelog.bench.results.Run;
import io.slidelog.bench.results.WorkloadInfo;
import io.slidelog.bench.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Carries out a plan, and puts the results together. */
public final class Measurement {
    /** With fewer requests a sample is over before a limiter has grown or a collector has run. */
    private static final int FEWEST_REQUESTS_FOR_EVIDENCE = 100_000;

    private final Plan plan;
    private final Schedule schedule;
    private final Launcher launcher;
    private final List<Step> surveyed;

    private Measurement(Plan plan, Path scratch) {
        this.plan = plan;
        schedule = new Schedule(plan);
        launcher = new Launcher(plan, scratch);
        surveyed = plan.contenders().stream()
                .flatMap(each -> Survey.steps(schedule, each).stream())
                .toList();
    }

    /**
     * Measures everything in the plan.
     *
     * @param scratch a private folder, where the profiles are left under {@code flame}
     * @param arguments the flags to record
     * @param progress gets a line every few seconds
     * @throws IllegalArgumentException if the plan measures nothing, or no JVM starts with its flags
     */
    public static Results run(
            Plan plan, Requirements requirements, List<String> arguments, Path scratch, PrintWriter progress)
            throws IOException, InterruptedException, RunFailed {
        Instant start = Instant.now();
        return new Measurement(plan, scratch).run(start, requirements, arguments, progress);
    }

    private Results run(Instant start, Requirements requirements, List<String> arguments, PrintWriter out)
            throws IOException, InterruptedException, RunFailed {
        Preset preset = plan.preset();
        int steps = Rounds.steps(schedule) + surveyed.size();
        int redisSeconds = plan.measures().contains(Measure.REDIS) ? preset.pick(1, 36, 36, 60) : 0;
        if (steps == 0 && redisSeconds == 0) {
            throw new IllegalArgumentException(
                    "nothing to measure: none of these --designs takes part in these --measures and --dispatch");
        }
        List<Worker.Facts> facts = new ArrayList<>();
        for (int jvm = 0; jvm < plan.jvms().size(); jvm++) {
            facts.add(scout(jvm));
        }
        List<MeasuringJvm> jvms = describe(facts);
        Environment environment = Machine.describe(facts.get(0), jvms.get(0).arguments());

        Progress progress = new Progress(steps, preset.pick(0.3, 2.0, 2.0, 4.0), redisSeconds, out);
        Rounds rounds = new Rounds(schedule, plan.heaps(), launcher, progress);
        rounds.run();
        Survey survey = new Survey(plan, schedule, launcher, progress);
        survey.run();
        Redis redis = Redis.notMeasured("it was not among the --measures");
        if (redisSeconds > 0) {
            progress.after("redis, if redis-server is on the PATH");
            redis = RedisCost.measure(Duration.ofSeconds(redisSeconds));
        }
        return new Results(
                Results.FORMAT_VERSION,
                describe(start, arguments),
                environment,
                requirements,
                plan.contenders().stream().map(this::withItsHeap).toList(),
                workloads(),
                rounds.timings(plan.contenders()),
                survey.audits,
                survey.latencies,
                survey.pauses,
                inOrder(survey.memory, Memory::contender),
                survey.profiles,
                Stream.concat(rounds.skipped(plan.contenders()).stream(), survey.skipped.stream())
                        .toList(),
                redis,
                jvms,
                inOrder(survey.memoryInUse, MemoryInUse::contender));
    }

    /** Tries a JVM's flags before any work depends on them. The first JVM also finds out who needs the large heap. */
    private Worker.Facts scout(int jvm) throws IOException, InterruptedException, RunFailed {
        try (WorkerProcess scout = launcher.open(jvm, plan.heaps().usual(), List.of())) {
            Worker.Facts facts = scout.facts();
            if (jvm == 0 && plan.heaps().large() > plan.heaps().usual()) {
                for (Contender contender : plan.contenders()) {
                    try {
                        if (!scout.ask(contender.id(), schedule.mostKeys(), HeapFit::fits)) {
                            launcher.giveLargeHeap(contender);
                        }
                    } catch (NotMeasured e) {
                        // Each cell finds out for itself.
                    }
                }
            }
            return facts;
        }
    }

    private List<MeasuringJvm> describe(List<Worker.Facts> facts) throws IOException {
        List<MeasuringJvm> jvms = new ArrayList<>();
        for (Worker.Facts each : facts) {
            List<String> flags = plan.jvms().get(jvms.size()).flags(plan.heaps().usual());
            MeasuringJvm jvm = MeasuringJvm.of(each.jdk(), each.collector(), flags);
            boolean taken = jvms.stream().anyMatch(other -> other.name().equals(jvm.name()));
            jvms.add(
                    taken
                            ? new MeasuringJvm(
                                    jvm.name() + " (" + (jvms.size() + 1) + ")", jvm.jdk(), jvm.collector(), flags)
                            : jvm);
        }
        return jvms;
    }

    private Run describe(Instant start, List<String> arguments) {
        return new Run(
                Names.of(plan.preset()),
                plan.preset() != Preset.SMOKE && plan.requests() >= FEWEST_REQUESTS_FOR_EVIDENCE,
                start.truncatedTo(ChronoUnit.SECONDS).toString(),
                Duration.between(start, Instant.now()).toSeconds(),
                arguments,
                plan.keys().seed(),
                plan.requests(),
                plan.limit().permits(),
                plan.limit().window().toNanos());
    }

    /** A reader must be told of a contender that did not have the same heap as the others. */
    private Contender withItsHeap(Contender it) {
        long heap = launcher.heap(it);
        return heap == plan.heaps().usual()
                ? it
                : new Contender(
                        it.id(),
                        it.kind(),
                        it.promise(),
                        it.structure() + "; it needed a heap of " + (heap >> 20) + " MB",
                        it.difference(),
                        it.code());
    }

    private List<WorkloadInfo> workloads() {
        Stream<Cell> cells = Stream.concat(
                schedule.timedCells().stream(),
                surveyed.stream()
                        .filter(step -> step.measure() == Measure.LATENCY || step.measure() == Measure.MEMORY)
                        .map(Step::cell));
        return Stream.concat(
                        plan.questions().stream().map(Question::workload),
                        cells.map(cell -> Workload.named(cell.workload())))
                .distinct()
                .map(workload -> new WorkloadInfo(Names.of(workload), workload.description()))
                .toList();
    }

    private <T> List<T> inOrder(List<T> rows, Function<T, String> contender) {
        List<String> ids = plan.contenders().stream().map(Contender::id).toList();
        return rows.stream()
                .sorted(Comparator.comparingInt(row -> ids.indexOf(contender.apply(row))))
                .toList();
    }
}

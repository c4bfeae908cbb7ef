package io.slidelog.bench.measure;

import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Environment;
import io.slidelog.bench.results.Estimate;
import io.slidelog.bench.results.Latency;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Pause;
import io.slidelog.bench.results.Profile;
import io.slidelog.bench.results.Redis;
import io.slidelog.bench.results.Requirements;
import io.slidelog.bench.results.Results;
import io.slidelog.bench.results.Run;
import io.slidelog.bench.results.Skipped;
import io.slidelog.bench.results.Timing;
import io.slidelog.bench.results.WorkloadInfo;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Carries out a plan, one JVM after another, and puts the results together. */
public final class Measurement {
    /** With fewer requests a sample is over before a limiter has grown or a collector has run. */
    private static final int FEWEST_REQUESTS_FOR_EVIDENCE = 100_000;

    private static final double SLOW_SAMPLE_NANOS = 1e9;

    /** Two forks have an interval this narrow when they are within a tenth of each other. */
    private static final double AGREEING_MARGIN = 0.6;

    private record Entry(String contender, Cell cell) {}

    private final Plan plan;
    private final Schedule schedule;
    private final Map<Entry, List<Timing.Fork>> forks = new HashMap<>();
    private final Map<Entry, String> notTimed = new HashMap<>();
    private final List<Object> findings = new ArrayList<>();

    private Measurement(Plan plan) {
        this.plan = plan;
        schedule = new Schedule(plan);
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
        Measurement measurement = new Measurement(plan);
        List<Job> jobs = measurement.schedule.jobs();
        boolean withRedis = plan.measures().contains(Measure.REDIS);
        if (jobs.isEmpty() && !withRedis) {
            throw new IllegalArgumentException(
                    "nothing to measure: none of these --designs takes part in these --measures and --dispatch");
        }
        Launcher launcher = new Launcher(plan, scratch);
        Environment environment = Machine.describe(launcher.facts(), plan.jvmArguments());
        Duration forRedis = Duration.ofSeconds(withRedis ? plan.preset().pick(1, 12, 20) : 0);
        Progress shown = new Progress(jobs, (double) forRedis.toSeconds(), progress);
        for (int i = 0; i < jobs.size(); i++) {
            shown.starting(i);
            measurement.carryOut(jobs.get(i), launcher);
            shown.finished(i);
        }
        Redis redis = Redis.notMeasured("--measures left it out");
        if (withRedis) {
            shown.print(0, "redis, if redis-server is on the PATH");
            redis = RedisCost.measure(forRedis);
        }
        Run run = new Run(
                Names.of(plan.preset()),
                plan.preset() != Preset.SMOKE && plan.requests() >= FEWEST_REQUESTS_FOR_EVIDENCE,
                start.truncatedTo(ChronoUnit.SECONDS).toString(),
                Duration.between(start, Instant.now()).toSeconds(),
                arguments,
                plan.streams().seed(),
                plan.requests(),
                plan.limit().permits(),
                plan.limit().window().toNanos());
        return measurement.results(run, environment, requirements, redis);
    }

    private void carryOut(Job job, Launcher launcher) throws IOException, InterruptedException, RunFailed {
        List<Step> steps = job.steps().stream()
                .filter(step ->
                        step.measure() != Measure.TIME || needsAnotherFork(new Entry(job.contender(), step.cell())))
                .toList();
        if (steps.isEmpty()) {
            return;
        }
        List<List<?>> outcomes = launcher.run(new Job(job.contender(), steps));
        for (int i = 0; i < steps.size(); i++) {
            Entry entry = new Entry(job.contender(), steps.get(i).cell());
            for (Object outcome : outcomes.get(i)) {
                if (outcome instanceof Timing.Fork fork) {
                    forks.computeIfAbsent(entry, first -> new ArrayList<>()).add(fork);
                } else if (outcome instanceof Skipped skip && steps.get(i).measure() == Measure.TIME) {
                    notTimed.put(entry, skip.reason());
                } else {
                    findings.add(outcome);
                }
            }
        }
    }

    /** Not if a fork gave the cell up; nor, outside the headline, if samples are slow and the forks so far agree. */
    private boolean needsAnotherFork(Entry entry) {
        List<Timing.Fork> done = forks.getOrDefault(entry, List.of());
        if (done.size() < 2
                || plan.forks() != null
                || entry.cell().equals(schedule.timedCells().get(0))) {
            return !notTimed.containsKey(entry);
        }
        Estimate time = new Timing(entry.contender(), entry.cell(), done).nanosPerRequest();
        boolean slow = time.mean() * entry.cell().requests() > SLOW_SAMPLE_NANOS;
        return !notTimed.containsKey(entry) && !(slow && time.relativeMargin() < AGREEING_MARGIN);
    }

    private Results results(Run run, Environment environment, Requirements requirements, Redis redis) {
        List<Timing> timings = new ArrayList<>();
        List<Skipped> skipped = new ArrayList<>();
        List<Cell> cells = schedule.timedCells();
        for (Cell cell : cells) {
            for (Contender contender : plan.contenders()) {
                if (!schedule.takesPart(contender, cell)) {
                    continue;
                }
                Entry entry = new Entry(contender.id(), Cells.in(Cell.Sweep.NONE, cell));
                String reason = notTimed.get(entry);
                // The forks that did finish would be only the lucky ones.
                if (reason != null) {
                    skipped.add(new Skipped(contender.id(), Names.of(Measure.TIME), cell, reason));
                } else {
                    timings.add(new Timing(contender.id(), cell, forks.getOrDefault(entry, List.of())));
                }
            }
        }
        skipped.addAll(found(Skipped.class));
        List<WorkloadInfo> workloads = Stream.concat(
                        plan.workloads().stream(),
                        schedule.jobs().stream()
                                .flatMap(job -> job.steps().stream())
                                .filter(step -> step.measure() == Measure.TIME || step.measure() == Measure.LATENCY)
                                .map(step -> Cells.workload(step.cell())))
                .distinct()
                .map(workload -> new WorkloadInfo(Names.of(workload), workload.description()))
                .toList();
        return new Results(
                Results.FORMAT_VERSION,
                run,
                environment,
                requirements,
                plan.contenders(),
                workloads,
                timings,
                found(Audit.class),
                found(Latency.class),
                found(Pause.class),
                found(Memory.class),
                found(Profile.class),
                skipped,
                redis);
    }

    private <T> List<T> found(Class<T> type) {
        return findings.stream().filter(type::isInstance).map(type::cast).toList();
    }
}

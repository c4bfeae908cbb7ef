package io.slidelog.bench.measure;

import io.slidelog.bench.results.Names;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Says every few seconds what is running and how long is left. A job is expected to take what its last fork took. */
final class Progress {
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final List<Job> jobs;
    private final double afterSeconds;
    private final PrintWriter out;
    private final Map<Job, Double> tookSeconds = new HashMap<>();
    private long printed = System.nanoTime() - QUIET_NANOS;
    private long started;

    /** What jobs took against what they were meant to. The start is the usual ratio, with the weight of a few jobs. */
    private double took = 45;

    private double nominal = 30;

    /** @param afterSeconds the time for what follows the jobs */
    Progress(List<Job> jobs, double afterSeconds, PrintWriter out) {
        this.jobs = jobs;
        this.afterSeconds = afterSeconds;
        this.out = out;
    }

    void starting(int index) {
        started = System.nanoTime();
        if (started - printed < QUIET_NANOS) {
            return;
        }
        printed = started;
        long left = Math.round(afterSeconds
                + jobs.subList(index, jobs.size()).stream()
                        .mapToDouble(job -> tookSeconds.getOrDefault(job, job.nominalSeconds() * took / nominal))
                        .sum());
        Job job = jobs.get(index);
        String what = job.steps().stream()
                .map(step -> step.measure() == Measure.TIME ? step.cell().workload() : Names.of(step.measure()))
                .distinct()
                .collect(Collectors.joining(", "));
        out.printf(
                Locale.ROOT,
                "[%d/%d] about %d min %02d s left: %s (%s)%n",
                index + 1,
                jobs.size(),
                left / 60,
                left % 60,
                job.contender(),
                what);
        out.flush();
    }

    void finished(int index) {
        double seconds = (System.nanoTime() - started) / 1e9;
        tookSeconds.put(jobs.get(index), seconds);
        took += seconds;
        nominal += jobs.get(index).nominalSeconds();
    }
}

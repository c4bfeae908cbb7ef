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

    /** What jobs took, against their nominal time. Both start at a usual ratio, so that the first job cannot skew it. */
    private double took = 50;

    private double nominal = 25;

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
        Job job = jobs.get(index);
        String what = job.steps().stream()
                .map(step -> step.measure() == Measure.TIME ? step.cell().workload() : Names.of(step.measure()))
                .distinct()
                .collect(Collectors.joining(", "));
        print(jobs.size() - index, job.contender() + " (" + what + ")");
    }

    void print(int jobsLeft, String what) {
        int done = jobs.size() - jobsLeft;
        long left = Math.round(afterSeconds
                + jobs.subList(done, jobs.size()).stream()
                        .mapToDouble(job -> tookSeconds.getOrDefault(job, job.nominalSeconds() * took / nominal))
                        .sum());
        out.printf(
                Locale.ROOT, "[%d/%d] about %d min %02d s left: %s%n", done, jobs.size(), left / 60, left % 60, what);
        out.flush();
    }

    void finished(int index) {
        double seconds = (System.nanoTime() - started) / 1e9;
        tookSeconds.put(jobs.get(index), seconds);
        took += seconds;
        nominal += jobs.get(index).nominalSeconds();
    }
}

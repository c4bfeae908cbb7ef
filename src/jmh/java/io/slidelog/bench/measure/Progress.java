package io.slidelog.bench.measure;

import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** Says every few seconds what is running and how long is left, by the pace of the steps so far. */
final class Progress {
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final int steps;
    private final double usualSeconds;
    private final double afterSeconds;
    private final PrintWriter out;
    private final long began = System.nanoTime();
    private long printed = began - QUIET_NANOS;
    private int done;

    /**
     * @param usualSeconds what a step is expected to take, until the run has a pace of its own
     * @param afterSeconds the time for what follows the steps
     */
    Progress(int steps, double usualSeconds, double afterSeconds, PrintWriter out) {
        this.steps = steps;
        this.usualSeconds = usualSeconds;
        this.afterSeconds = afterSeconds;
        this.out = out;
    }

    /** Notes that the next step begins. */
    synchronized void step(String what) {
        if (System.nanoTime() - printed >= QUIET_NANOS) {
            print(what);
        }
        done = Math.min(steps, done + 1);
    }

    /** Notes that the steps are over, some of them perhaps skipped. */
    synchronized void after(String what) {
        done = steps;
        print(what);
    }

    private void print(String what) {
        printed = System.nanoTime();
        // The first steps are the slowest, so the usual pace counts as if a third of the run had gone at it.
        double assumed = steps / 3.0 + 1;
        double pace = ((printed - began) / 1e9 + assumed * usualSeconds) / (done + assumed);
        long left = Math.round(afterSeconds + (steps - done) * pace);
        out.printf(Locale.ROOT, "[%d/%d] about %d min %02d s left: %s%n", done, steps, left / 60, left % 60, what);
        out.flush();
    }
}

package io.slidelog.bench.plan;

import java.io.Serializable;

/**
 * What one JVM spends on one step.
 *
 * @param wholeWarmUp whether the warm-up must include a pass over all requests, however long that takes
 * @param seconds the measured time to aim for, with no fewer than {@code minSamples} and no more than {@code maxSamples}
 * @param patienceSeconds a pass that is on course to take longer is given up, and reported as not measured
 */
public record Effort(
        double warmUpSeconds,
        boolean wholeWarmUp,
        double seconds,
        int minSamples,
        int maxSamples,
        double patienceSeconds)
        implements Serializable {
    private static final double USUAL_PATIENCE_SECONDS = 120;

    /** For a single sample. */
    public static Effort of(double warmUpSeconds, double seconds) {
        return new Effort(warmUpSeconds, false, seconds, 1, 1, USUAL_PATIENCE_SECONDS);
    }

    /** The same warm-up, and then these samples. */
    public Effort sampling(double seconds, int minSamples, int maxSamples) {
        return new Effort(warmUpSeconds, wholeWarmUp, seconds, minSamples, maxSamples, patienceSeconds);
    }

    /** The same, with a pass given up sooner or later. */
    public Effort withPatience(double patienceSeconds) {
        return new Effort(warmUpSeconds, wholeWarmUp, seconds, minSamples, maxSamples, patienceSeconds);
    }

    Effort withWholeWarmUp() {
        return new Effort(warmUpSeconds, true, seconds, minSamples, maxSamples, patienceSeconds);
    }

    /** How many rounds fill the time, if a pass takes as long as the pilot says. */
    public int rounds(double pilotNanos) {
        return (int) Math.max(minSamples, Math.min(maxSamples, Math.ceil(nanos(seconds) / pilotNanos)));
    }

    /** Whether to wait for the compiler. A token warm-up, as in a smoke run, does not. */
    public boolean settles() {
        return warmUpSeconds >= 0.1;
    }

    /** Seconds as nanoseconds. */
    public static long nanos(double seconds) {
        return (long) (seconds * 1e9);
    }
}

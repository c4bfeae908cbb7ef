package io.slidelog.bench.measure;

import com.google.errorprone.annotations.Immutable;
import java.io.Serializable;

/**
 * What one JVM spends on one step.
 *
 * @param wholeWarmUp whether the warm-up must include a pass over all requests, however long that takes
 * @param seconds the measured time to reach, unless {@code maxSamples} comes first
 * @param patienceSeconds a pass that is on course to take longer is given up, and reported as not measured
 */
@Immutable
record Effort(
        double warmUpSeconds,
        boolean wholeWarmUp,
        double seconds,
        int minSamples,
        int maxSamples,
        double patienceSeconds)
        implements Serializable {
    private static final int USUAL_MAX_SAMPLES = 20;
    private static final double USUAL_PATIENCE_SECONDS = 120;

    static Effort of(double warmUpSeconds, double seconds) {
        return new Effort(warmUpSeconds, false, seconds, 1, USUAL_MAX_SAMPLES, USUAL_PATIENCE_SECONDS);
    }

    /** Samples for all of this time, however many samples that makes. */
    Effort sampling(double seconds, int minSamples) {
        return new Effort(warmUpSeconds, wholeWarmUp, seconds, minSamples, Integer.MAX_VALUE, patienceSeconds);
    }

    Effort withPatience(double patienceSeconds) {
        return new Effort(warmUpSeconds, wholeWarmUp, seconds, minSamples, maxSamples, patienceSeconds);
    }

    /** Whether to wait for the compiler. A token warm-up, as in a smoke run, does not. */
    boolean settles() {
        return warmUpSeconds >= 0.1;
    }

    static long nanos(double seconds) {
        return (long) (seconds * 1e9);
    }
}

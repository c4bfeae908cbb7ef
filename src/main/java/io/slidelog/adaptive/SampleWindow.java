package io.slidelog.adaptive;

/**
 * The samples since the last update, in constant space.
 *
 * <p>Latency is the mean, because only the mean obeys Little's law, and a minimum or a percentile of a wide distribution
 * says more about luck than about load. The slowest and the fastest call are held out of it, so that one freak sample
 * changes nothing.
 */
final class SampleWindow {
    /** Below this share, overloads are the background that any network has. */
    private static final double OVERLOAD_SHARE = 0.01;

    private static final double STANDARD_ERROR = 0.04;
    private static final int ENOUGH_FOR_ANY_SPREAD = 2000;

    private long samples;
    private long failures;
    private long overloads;
    private double overloadNanos;
    private int peakInFlight;
    private long elapsedNanos;

    private long timed;
    private long slowest;
    private long fastest;
    private double sum;
    private double sumOfSquares;

    /** Counts a sample that was admitted as one of {@code inFlight}, and ended this far into the window. */
    void addSample(int inFlight, long elapsedNanos) {
        samples++;
        peakInFlight = Math.max(peakInFlight, inFlight);
        this.elapsedNanos = elapsedNanos;
    }

    void addFailure() {
        failures++;
    }

    void addOverload(long nanos) {
        overloads++;
        overloadNanos += (double) nanos;
    }

    void addLatency(long nanos) {
        if (++timed == 1) {
            slowest = nanos;
            fastest = nanos;
            return;
        }
        double kept = (double) Math.max(fastest, Math.min(slowest, nanos));
        slowest = Math.max(slowest, nanos);
        fastest = Math.min(fastest, nanos);
        if (timed > 2) {
            sum += kept;
            sumOfSquares += kept * kept;
        }
    }

    long samples() {
        return samples;
    }

    int peakInFlight() {
        return peakInFlight;
    }

    boolean hasLatency() {
        return timed > 2;
    }

    /** In nanoseconds; only if {@link #hasLatency}. */
    double latency() {
        return sum / (double) (timed - 2);
    }

    /** Samples per second. */
    double throughput() {
        return (double) samples * 1e9 / (double) elapsedNanos;
    }

    /** Whether the window has lasted two calls, without which it shows the limit before last. */
    boolean spansTwoCalls() {
        return (double) elapsedNanos * (double) samples >= 2 * (sum + overloadNanos);
    }

    /** Whether the mean latency is known well enough to tell a short queue from chance. */
    boolean isPrecise() {
        return !hasLatency() || samples >= ENOUGH_FOR_ANY_SPREAD || squaredError() <= STANDARD_ERROR * STANDARD_ERROR;
    }

    /** The standard error of the mean latency, as a share of it; only if {@link #hasLatency}. */
    double error() {
        return Math.sqrt(Math.max(0, squaredError()));
    }

    /** The standard deviation of the latencies, as a share of their mean; only if {@link #hasLatency}. */
    double spread() {
        return error() * Math.sqrt((double) (timed - 2));
    }

    /** How many samples it takes to be precise at this spread; only if {@link #hasLatency}. */
    long samplesForPrecision() {
        double errors = spread() / STANDARD_ERROR;
        return (long) Math.min(ENOUGH_FOR_ANY_SPREAD, errors * errors);
    }

    private double squaredError() {
        return sumOfSquares / (sum * sum) - 1.0 / (double) (timed - 2);
    }

    /** Whether the limit was used enough for the window to say anything about it. */
    boolean isBusy(int limit) {
        return 2 * peakInFlight >= limit;
    }

    boolean isOverloaded() {
        return (double) overloads >= OVERLOAD_SHARE * (double) samples;
    }

    boolean mostlyFailed() {
        return 2 * failures > samples;
    }

    /** The share of time in flight that went on overloads: near 1 if all time out, near 0 if they are shed at once. */
    double wastedShare() {
        return overloadNanos / (overloadNanos + sum + (double) slowest + (double) fastest);
    }

    /** Whether more calls in flight than in {@code earlier} bought only latency. */
    boolean stalledSince(SampleWindow earlier) {
        return peakInFlight > earlier.peakInFlight
                && throughput() <= earlier.throughput()
                && latency() > earlier.latency();
    }
}

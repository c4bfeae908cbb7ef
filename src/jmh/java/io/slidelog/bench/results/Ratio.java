package io.slidelog.bench.results;

import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * One timing's time per request over another's, with its 95% confidence interval. Above 1, the first is slower.
 *
 * <p>A machine's speed drifts, so the ratio is taken within each round, where both met the same machine. A JVM's
 * compiled code and heap layout stay with it, so the rounds of one start count as a single value, and the interval is
 * Student's t across starts. All of it is done on logarithms, so that the interval of b over a is the inverse of that
 * of a over b.
 *
 * @param low zero if there is no interval
 * @param high infinite if there is no interval
 */
public record Ratio(double value, double low, double high) {
    /** For two contenders in one cell of one run. Timings that did not take turns are compared {@link #unpaired}. */
    public static Ratio of(Timing first, Timing second) {
        if (!first.paired() || !second.paired() || !first.cell().equals(second.cell())) {
            return unpaired(first, second);
        }
        return ofLogs(
                IntStream.range(0, Math.min(first.forks().size(), second.forks().size()))
                        .mapToDouble(start -> logRatio(
                                first.forks().get(start), second.forks().get(start)))
                        .toArray());
    }

    /** From the logarithms of independent ratios. */
    static Ratio ofLogs(double... logs) {
        return around(StatUtils.mean(logs), StatUtils.variance(logs) / logs.length, logs.length - 1);
    }

    /** For timings of different cells or runs, by Welch's t on their JVMs. It cannot see drift between two runs. */
    public static Ratio unpaired(Timing first, Timing second) {
        double[] a = logTimes(first);
        double[] b = logTimes(second);
        double ofA = StatUtils.variance(a) / a.length;
        double ofB = StatUtils.variance(b) / b.length;
        double variance = ofA + ofB;
        int fewest = Math.min(a.length, b.length) - 1;
        double freedom = fewest == 0 || variance == 0
                ? fewest
                : variance * variance / (ofA * ofA / (a.length - 1) + ofB * ofB / (b.length - 1));
        return around(StatUtils.mean(a) - StatUtils.mean(b), variance, freedom);
    }

    private static double logRatio(Timing.Fork first, Timing.Fork second) {
        return IntStream.range(
                        0, Math.min(first.samples().size(), second.samples().size()))
                .mapToDouble(
                        round -> Math.log((double) first.samples().get(round).nanos()
                                / second.samples().get(round).nanos()))
                .average()
                .orElseThrow();
    }

    private static double[] logTimes(Timing timing) {
        return timing.forks().stream()
                .mapToDouble(fork -> Math.log(fork.samples().stream()
                                .mapToLong(Timing.Sample::nanos)
                                .average()
                                .orElseThrow()
                        / timing.cell().requests()))
                .toArray();
    }

    private static Ratio around(double log, double variance, double freedom) {
        double margin = freedom == 0
                ? Double.POSITIVE_INFINITY
                : new TDistribution(null, freedom).inverseCumulativeProbability(0.975) * Math.sqrt(variance);
        return new Ratio(Math.exp(log), Math.exp(log - margin), Math.exp(log + margin));
    }

    /** False if either ran in a single JVM, which says nothing of noise. */
    public boolean hasInterval() {
        return Double.isFinite(high);
    }

    /** Whether the first is shown to take longer. */
    public boolean slower() {
        return low > 1;
    }

    /** Whether the first is shown to take less time. */
    public boolean faster() {
        return high < 1;
    }

    /** Whether the two cannot be told apart. */
    public boolean tie() {
        return !slower() && !faster();
    }
}

package io.slidelog.bench.report;

import io.slidelog.bench.page.Words;
import java.util.function.DoubleFunction;

/**
 * A kind of figure. Less is better in each. Time has an interval to judge a difference by. The others have none, so a
 * difference counts only if it is more than both a share of the figure and a small amount.
 */
enum Quantity {
    TIME("time per request", 0, 0, Words::nanos),
    ALLOCATION("allocation per request", 0.1, 8, Words::bytes),
    COLLECTION("time paused for garbage collection", 1, 1e7, Words::nanos),
    MEMORY_IN_USE("memory per key in use", 0.05, 1, Words::bytes),
    IDLE_MEMORY("memory per idle key", 0.05, 1, Words::bytes),
    FULL_MEMORY("memory per full key", 0.05, 1, Words::bytes),
    EMPTY_MEMORY("memory when empty", 0.25, 256, Words::bytes),
    LATENCY("latency", 0.25, 0, Words::nanos),
    /** A handful of requests make these figures, so chance moves them further. */
    RARE_LATENCY("rarest stalls (measured once)", 1, 0, Words::nanos),
    OVER_ADMISSIONS("requests over the limit", 1, 0, count -> Words.count((long) count)),
    EARLY_REFUSALS("early refusals", 1, 0, count -> Words.count((long) count));

    private final String label;
    private final double tolerance;
    private final double slack;

    @SuppressWarnings("ImmutableEnumChecker") // none holds any state
    private final DoubleFunction<String> format;

    Quantity(String label, double tolerance, double slack, DoubleFunction<String> format) {
        this.label = label;
        this.tolerance = tolerance;
        this.slack = slack;
        this.format = format;
    }

    String label() {
        return label;
    }

    double tolerance() {
        return tolerance;
    }

    boolean clearlyLess(double first, double second) {
        return second - first > Math.max(slack, tolerance * first);
    }

    String format(double value) {
        return format.apply(value);
    }
}

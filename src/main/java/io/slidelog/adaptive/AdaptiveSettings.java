package io.slidelog.adaptive;

import java.util.List;
import java.util.function.LongSupplier;

/** A builder's checked settings, with the defaults filled in. */
record AdaptiveSettings(
        Algorithm algorithm,
        Limits limits,
        Steps steps,
        Sampling sampling,
        Queue queue,
        List<String> partitions,
        long slowNanos,
        long ttlNanos,
        LongSupplier clock) {

    record Limits(int min, int initial, int max) {
        int clamp(long limit) {
            return (int) Math.max(min, Math.min(max, limit));
        }
    }

    record Steps(int increase, int decrease) {
        int clamp(int from, int to) {
            return Math.max(from - Math.min(decrease, from / 2), Math.min(from + Math.min(increase, from), to));
        }
    }

    record Sampling(int minSamples, long minNanos) {}

    /** A size of zero means no queue. */
    record Queue(int size, long maxWaitNanos) {}
}

package io.slidelog.internal.store;

import io.slidelog.Limit;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * A builder's checked settings.
 *
 * @param plans the limits of each plan, the default one first
 * @param burst zero for the limit itself
 * @param maxKeys {@link #UNBOUNDED} if none was set
 * @param passesWhenFull whether a key that finds no room under {@code maxKeys} is allowed
 * @param expectedKeys zero if there is no hint
 */
public record StoreSettings(
        List<List<Limit>> plans,
        long burst,
        long maxKeys,
        boolean passesWhenFull,
        int expectedKeys,
        LongSupplier clock) {
    /** The {@code maxKeys} of a limiter that has none. */
    public static final long UNBOUNDED = Long.MAX_VALUE;

    /** The nanoseconds of every window of any plan, each once, longest first. */
    public long[] windows() {
        return plans.stream()
                .flatMap(List::stream)
                .mapToLong(limit -> -limit.window().toNanos())
                .distinct()
                .sorted()
                .map(nanos -> -nanos)
                .toArray();
    }

    /** The most permits of any limit of any plan. */
    public long largestLimit() {
        return plans.stream()
                .flatMap(List::stream)
                .mapToLong(Limit::permits)
                .max()
                .orElseThrow();
    }
}

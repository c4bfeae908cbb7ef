package io.slidelog.internal.store;

import io.slidelog.Limit;
import io.slidelog.internal.FlooredClock;
import java.util.List;

/**
 * A builder's checked settings, for one store.
 *
 * @param limits the limits of each plan at the start, the default one first
 * @param burst zero for the limit itself
 * @param expectedKeys zero if there is no hint
 */
public record StoreSettings(
        List<List<Limit>> limits,
        Plans plans,
        long burst,
        Capacity capacity,
        LogBudget budget,
        int expectedKeys,
        FlooredClock clock) {
    /** The nanoseconds of every window of any plan, each once, longest first. */
    public long[] windows() {
        return limits.stream()
                .flatMap(List::stream)
                .mapToLong(limit -> -limit.window().toNanos())
                .distinct()
                .sorted()
                .map(nanos -> -nanos)
                .toArray();
    }

    /** The most permits of any limit of any plan. */
    public long largestLimit() {
        return limits.stream()
                .flatMap(List::stream)
                .mapToLong(Limit::permits)
                .max()
                .orElseThrow();
    }

    /** The settings of the store that holds this one's spare quotas, under the very same plans and clock. */
    public StoreSettings ofSpares() {
        return new StoreSettings(limits, plans, burst, Capacity.unbounded(), budget, 0, clock);
    }
}

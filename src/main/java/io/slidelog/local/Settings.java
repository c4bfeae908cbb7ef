package io.slidelog.local;

import io.slidelog.Limit;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * A builder's checked settings.
 *
 * @param burst zero for the limit itself
 * @param maxKeys {@link #UNBOUNDED} if none was set
 * @param sweepNanos zero for no sweeper thread
 */
record Settings(List<Limit> limits, long burst, long maxKeys, WhenFull whenFull, LongSupplier clock, long sweepNanos) {
    static final long UNBOUNDED = Long.MAX_VALUE;

    /** The default clock, and the only one known never to step back. */
    static final LongSupplier SYSTEM_CLOCK = System::nanoTime;

    /** Longest window first: a search for the fewest permits left then breaks ties as {@code Decision.limit} says. */
    List<Limit> longestFirst() {
        return limits.stream()
                .sorted(Comparator.comparing(Limit::window).reversed())
                .toList();
    }
}

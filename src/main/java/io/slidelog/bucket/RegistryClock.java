package io.slidelog.bucket;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A registry's clock, with a floor that eviction raises. An evicted bucket was full at the time of its eviction and
 * perhaps no earlier, so its successor must not live before then, however far the clock steps back.
 */
final class RegistryClock {
    private final LongSupplier clock;
    private volatile @Nullable Long floor;

    RegistryClock(LongSupplier clock) {
        this.clock = clock;
    }

    long read() {
        return clock.getAsLong();
    }

    long floored(long reading) {
        Long lowest = floor;
        return lowest != null && reading - lowest < 0 ? lowest : reading;
    }

    long now() {
        return floored(read());
    }

    /** Returns the time, and never an earlier one again. */
    synchronized long raiseFloor() {
        long now = now();
        floor = now;
        return now;
    }
}

package io.slidelog.bucket;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Permits that are charged already, and may be used after a delay. */
public final class Reservation {
    private final Duration delay;
    private final BooleanSupplier refund;

    Reservation(Duration delay, BooleanSupplier refund) {
        this.delay = delay;
        this.refund = refund;
    }

    /** How long to wait, from when the reservation was made; zero if the permits were there. */
    public Duration delay() {
        return delay;
    }

    /**
     * Returns unused permits, less any that the bucket has refilled since. Safe to repeat, from any thread.
     *
     * <p>Other reservations keep their delay, so the next one made may come due together with one of them. The rate
     * still holds, but that moment can exceed the burst by what was cancelled.
     *
     * @return whether anything was returned
     */
    public boolean cancel() {
        return refund.getAsBoolean();
    }
}

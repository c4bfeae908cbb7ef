package io.slidelog.internal.rule;

/**
 * How long a limiter remembers a charge: for the longest window that any of its plans has ever had.
 *
 * <p>When a change makes that longer, some charges that had already expired may not have been evicted yet. They stay
 * forgotten all the same, so that no answer depends on when eviction happened to run.
 *
 * @param nanos the longest window
 * @param lengthened whether a change has made it longer than it first was
 * @param forgottenUpTo if so, the latest time whose charges had expired before that change
 */
public record Retention(long nanos, boolean lengthened, long forgottenUpTo) {
    /** The latest time whose charges have expired at {@code now}. */
    public long cutoff(long now) {
        return startOf(nanos, now);
    }

    /** When a charge made at {@code time} expires. */
    public long expiry(long time) {
        return lengthened && time - forgottenUpTo <= 0 ? time : time + nanos;
    }

    /** This retention after it is lengthened at {@code now}. */
    public Retention lengthenedTo(long longerNanos, long now) {
        return new Retention(longerNanos, true, cutoff(now));
    }

    long startOf(long windowNanos, long now) {
        return lengthened ? Nanos.later(now - windowNanos, forgottenUpTo) : now - windowNanos;
    }
}

package io.slidelog.local;

/**
 * The arithmetic of one algorithm, apart from the table that keeps its state.
 *
 * <p>Every rule encodes a key's state as a word that the table can age without understanding it: with {@code elapsed}
 * nanoseconds gone since the segment's base, a word no greater than {@code elapsed × scale} is the same as a new key.
 * State that a word cannot hold is sealed and continues as an {@link Account}.
 */
abstract class Rule {
    /** From {@link #charge}: the permits are not there. */
    static final long REFUSED = -1;

    /** Half of a word's range is for a key's state, and half for the age of its segment. */
    static final long SPAN = 1L << 59;

    final long scale;

    /** The age at which a segment must be rebuilt on a newer base. */
    final long horizonNanos;

    /** The most permits that one request can ever get. */
    final long mostPermits;

    /** The longest that a key stays live after a charge. */
    final long longestLifeNanos;

    /** How long a new key is taken to stay live, at least, when looking for room. */
    final long shortestLifeNanos;

    Rule(long scale, long mostPermits, long longestLifeNanos, long shortestLifeNanos) {
        this.scale = scale;
        this.horizonNanos = SPAN / scale;
        this.mostPermits = mostPermits;
        this.longestLifeNanos = longestLifeNanos;
        this.shortestLifeNanos = shortestLifeNanos;
    }

    /**
     * The word after taking from 1 to {@link #mostPermits} permits; or {@link #REFUSED}; or a sealed word, which charges
     * nothing and sends the request on to the key's log.
     */
    abstract long charge(long word, long elapsed, int permits);

    /** The state that a word stands for, where zero is a new key. */
    abstract Account account(long word, long base);

    /** Whether a word forgets when it was charged, so that the segment must remember in case the clock steps back. */
    boolean forgetsTime() {
        return false;
    }

    /** Seals a slot in which nothing is spent. Only a rule whose scale is one may seal. */
    final long blank(long elapsed) {
        return Slot.SEALED | Slot.BLANK | (elapsed + shortestLifeNanos);
    }
}

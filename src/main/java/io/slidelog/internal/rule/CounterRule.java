package io.slidelog.internal.rule;

/**
 * An algorithm whose state for a key has a fixed size: a token bucket, a fixed window or a sliding counter.
 *
 * <p>The state is one word of 60 bits where it fits, and otherwise an immutable array of <em>cells</em>. A word's times
 * count from a <em>base</em> that many words share, and a word that expires later is greater, so that a table can age
 * words without understanding them. The word zero is a new key. As a {@link Gauge}, a rule reads the word if the cells
 * are {@link #IN_WORD}, and the time then counts from the base too.
 */
public abstract class CounterRule extends Gauge<long[]> {
    /** Stands for the cells of a state that is in its word. */
    @SuppressWarnings("MutablePublicArray") // It is empty.
    public static final long[] IN_WORD = {};

    /** From {@link #chargeWord}: the new state needs cells. */
    public static final long NEEDS_CELLS = -1;

    /** Half of a word's range is for a key's state, and half for the time since the base. */
    public static final long SPAN = 1L << 59;

    /** How long after its base a word can still be written. */
    public abstract long horizonNanos();

    /** The longest that a key stays live after a charge. */
    public abstract long longestLifeNanos();

    /** How long a new key is taken to stay live, at least, by whoever looks for room. */
    public abstract long shortestLifeNanos();

    /** The base for words that are written from {@code now} on. */
    public long baseFor(long now) {
        return now;
    }

    /** The greatest word that has expired at {@code elapsed}, for up to twice the horizon. */
    public abstract long lastExpired(long elapsed);

    /** What to take from a live word when its base moves this much later. */
    public abstract long ageing(long nanos);

    /** When a word becomes the same as a new key, from its base. */
    public abstract long wordExpiry(long word);

    /** The word after taking {@code permits} that the key has, or {@link #NEEDS_CELLS}. */
    public abstract long chargeWord(long word, long elapsed, int permits);

    /** The state of a word as cells. For the word zero, the base may be any time up to now. */
    public abstract long[] unpack(long word, long base);

    /** The cells after taking {@code permits}. */
    public abstract long[] charge(long[] cells, long now, int permits);

    /** The cells after giving back {@code permits} that were taken at {@code chargedAt}. */
    public abstract long[] refund(long[] cells, long chargedAt, int permits);

    /** When charged cells become the same as a new key. */
    public abstract long expiry(long[] cells);

    /** Where a window is among all those that a rule counts. */
    static int indexOf(long[] windows, long nanos) {
        int index = 0;
        while (windows[index] != nanos) {
            index++;
        }
        return index;
    }
}

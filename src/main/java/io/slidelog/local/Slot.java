package io.slidelog.local;

/**
 * The state word that stands beside each key in a {@link Segment}.
 *
 * <pre>
 * EMPTY           nothing is spent; a slot starts so and never returns to it
 * a value         the key's whole state, in the encoding of its {@link Rule}; it only ever grows
 * SEALED | value  the state has moved, or is moving, to a log of its own
 * FROZEN | any    the segment is being replaced; final
 * DEAD            evicted or reset; final, and the key takes a new slot if it returns
 * </pre>
 *
 * <p>No word can recur in a slot, so a CAS that succeeds proves that nothing happened since the word was read.
 */
final class Slot {
    static final long EMPTY = 0;
    static final long DEAD = -1;
    static final long FROZEN = 1L << 63;
    static final long SEALED = 1L << 62;

    /** With SEALED: nothing is spent yet, and the value only says how long to keep the slot for its first charge. */
    static final long BLANK = 1L << 61;

    static final long VALUE = (1L << 60) - 1;

    private Slot() {}

    /** Whether the word is frozen or dead. */
    static boolean isFinal(long state) {
        return state < 0;
    }

    static boolean isSealed(long state) {
        return (state & SEALED) != 0;
    }

    /** Whether the word, frozen or not, stands for a key that holds a place under {@code maxKeys}. */
    static boolean isTracked(long state) {
        return state != DEAD && (state & ~FROZEN) != EMPTY;
    }
}

package io.slidelog.local;

/**
 * The state word that stands beside each key in a {@link Segment}.
 *
 * <pre>
 * EMPTY           nothing is spent
 * a value         the key's whole state, in the encoding of its {@link Rule}
 * SEALED | value  the state has moved, or is moving, to a log of its own
 * DEAD            evicted or reset; the key takes a new slot if it returns
 * </pre>
 *
 * <p>As an unsigned number a slot's word only ever grows. So none recurs, a CAS that succeeds proves that nothing
 * happened since the word was read, and of two words of one slot the greater is the later. As a signed number, the word
 * of a key that is tracked is above zero.
 */
final class Slot {
    static final long EMPTY = 0;
    static final long DEAD = -1;
    static final long SEALED = 1L << 62;

    /** With SEALED: nothing is spent yet, and the value only says how long to keep the slot for its first charge. */
    static final long BLANK = 1L << 61;

    static final long VALUE = (1L << 60) - 1;

    private Slot() {}

    static boolean isSealed(long state) {
        return state >= SEALED;
    }

    /** Whether the word is the key's whole state: neither sealed nor dead. */
    static boolean isValue(long state) {
        return (state & SEALED) == 0;
    }

    /** One if {@code state} is above {@code bound}, else zero; with no branch, since occupancy is unpredictable. */
    static long above(long state, long bound) {
        return (bound - state) >>> (Long.SIZE - 1);
    }
}

package io.slidelog.local;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * The keys whose hashes start with one prefix, by linear probing in a flat array of key and {@link Slot state} words.
 *
 * <p>A key word is claimed once and never changes. It is the hash with its top bit set: the prefix already tells that
 * bit, so no key is lost to zero meaning free. A key has at most one slot that is not dead, because a probe passes only
 * slots that can never be its own again.
 *
 * <p>To be replaced, a segment is <em>frozen</em>: a flag goes up, and the first snapshot of the states to be published
 * after that is its final content. What was read while the flag was down is true, and what was written is in the
 * snapshot. A writer that finds the flag up just after its CAS looks in the snapshot to learn whether its write counts.
 * That costs a decision two reads of a line it already has, and spares a rebuild a CAS for each slot.
 */
final class Segment {
    private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);
    private static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final VarHandle LOGS = Handles.of(MethodHandles.lookup(), "logs", Object[].class);
    private static final VarHandle SNAPSHOT = Handles.of(MethodHandles.lookup(), "snapshot", long[].class);
    private static final VarHandle FLOOR = Handles.of(MethodHandles.lookup(), "floor", long.class);

    /** Older than this, all that a segment holds has expired. */
    private static final long OLDEST_NANOS = 4 * Rule.SPAN;

    private static final int SLOTS_PER_LINE = 4;

    /** The first hash that belongs here. */
    final long prefix;

    /** The bits in the prefix, at least one. */
    final int depth;

    /** The time that state words count from. */
    final long base;

    final int mask;
    private final long[] words;

    /** Beside each sealed slot, its log. Absent until a key needs one. */
    private volatile @Nullable Object @Nullable [] logs;

    /** No decision here is earlier than this, so that a clock that steps back cannot undo an eviction. */
    private volatile long floor;

    private volatile boolean frozen;
    private volatile long @Nullable [] snapshot;

    /** Set before freezing by a key that found no slot, so that whoever builds the successor makes room. */
    volatile boolean crowded;

    /** For {@link Eviction}: no key here expires earlier, from the base; and the same for each block of slots. */
    volatile long quietUntil;

    volatile @Nullable AtomicLongArray blockQuietUntil;

    Segment(long prefix, int depth, int slots, long base) {
        this.prefix = prefix;
        this.depth = depth;
        this.base = base;
        mask = slots - 1;
        words = new long[2 * slots];
        floor = base;
    }

    int slots() {
        return mask + 1;
    }

    /** The key's slot; or, if it has none, the complement of the distance from its home to a free slot. */
    int find(long hash) {
        long wanted = hash | Long.MIN_VALUE;
        int distance = 0;
        do {
            int slot = slotAt(hash, distance);
            long key = key(slot);
            if (key == 0) {
                break;
            }
            if (key == wanted && state(slot) != Slot.DEAD) {
                return slot;
            }
        } while (++distance <= mask);
        return ~distance;
    }

    int slotAt(long hash, int distance) {
        return ((int) hash + distance) & mask;
    }

    /** Brings the key's home and the next line into the cache. Java has no prefetch, and drops an unchecked read. */
    void prefetch(long hash) {
        long[] array = words;
        int home = 2 * slotAt(hash, 0);
        int next = 2 * slotAt(hash, SLOTS_PER_LINE);
        if (((long) WORDS.getOpaque(array, home) | (long) WORDS.getOpaque(array, next)) > 0) {
            throw new AssertionError("a key word has its top bit set");
        }
        @Nullable Object[] references = logs;
        if (references != null && (Object) OBJECTS.getOpaque(references, slotAt(hash, 0)) == this) {
            throw new AssertionError("a segment is no log");
        }
    }

    long key(int slot) {
        return (long) WORDS.getVolatile(words, 2 * slot);
    }

    boolean claim(int slot, long hash) {
        return WORDS.compareAndSet(words, 2 * slot, 0L, hash | Long.MIN_VALUE);
    }

    long state(int slot) {
        return (long) WORDS.getVolatile(words, 2 * slot + 1);
    }

    boolean isFrozen() {
        return frozen;
    }

    /** Whether a state that was read earlier has been the slot's ever since. */
    boolean holds(int slot, long state) {
        return state(slot) == state && !frozen;
    }

    /** Replaces a slot's state, and says whether the write counts. */
    boolean replaceState(int slot, long state, long with) {
        return !frozen
                && WORDS.compareAndSet(words, 2 * slot + 1, state, with)
                && (!frozen || Long.compareUnsigned(freeze()[slot], with) >= 0);
    }

    /** Freezes the segment if nobody has, and returns each slot's final state. */
    long[] freeze() {
        frozen = true;
        if (snapshot == null) {
            long[] states = new long[slots()];
            for (int slot = 0; slot < states.length; slot++) {
                states[slot] = state(slot);
            }
            SNAPSHOT.compareAndSet(this, (long[]) null, states);
        }
        return Objects.requireNonNull(snapshot);
    }

    @Nullable
    Object log(int slot) {
        @Nullable Object[] array = logs;
        return array == null ? null : (Object) OBJECTS.getVolatile(array, slot);
    }

    /** Replaces a slot's log unless another thread has, and says whether it did. */
    boolean replaceLog(int slot, @Nullable Object log, Object with) {
        if (logs == null) {
            LOGS.compareAndSet(this, (Object[]) null, new Object[slots()]);
        }
        return OBJECTS.compareAndSet(logs, slot, log, with);
    }

    /** Adds a key to a segment that is not yet shared; the CAS that installs the segment publishes these writes. */
    void insert(long key, long state, @Nullable Object log) {
        int slot = slotAt(key, 0);
        while (words[2 * slot] != 0) {
            slot = (slot + 1) & mask;
        }
        words[2 * slot] = key;
        words[2 * slot + 1] = state;
        if (log != null) {
            @Nullable Object[] array = logs;
            if (array == null) {
                array = new Object[slots()];
                logs = array;
            }
            array[slot] = log;
        }
    }

    /** The time of a decision here when the clock reads {@code reading}. */
    long now(long reading) {
        return Nanos.later(reading, floor);
    }

    /** Raises the floor to {@code reading}. */
    void advance(long reading) {
        long current = floor;
        // Repeats only when another thread has raised the floor.
        while (reading - current > 0 && !FLOOR.compareAndSet(this, current, reading)) {
            current = floor;
        }
    }

    /** The time from the base to {@code now}, held within a range in which no sum overflows. */
    long elapsed(long now) {
        long elapsed = now - base;
        return elapsed < 0 || elapsed > OLDEST_NANOS ? OLDEST_NANOS : elapsed;
    }

    /** The keys that hold a place, expired or not. */
    int trackedKeys() {
        int count = 0;
        for (int slot = 0; slot <= mask; slot++) {
            count += (int) Slot.above(state(slot), Slot.EMPTY);
        }
        return count;
    }
}

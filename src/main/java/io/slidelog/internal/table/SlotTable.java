package io.slidelog.internal.table;

import io.slidelog.internal.Bits;
import io.slidelog.internal.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The directory of segments, and the one way in which it changes: freeze, copy, swap.
 *
 * <p>The directory is an immutable array indexed by a hash's top bits. A segment with a shorter prefix fills several
 * neighbouring entries. To grow, shrink, split or merge, a thread freezes a segment, builds the successor alone from its
 * final content, and swaps in a new directory by CAS. A thread that meets a frozen segment gives that a bounded moment,
 * and then does all of it itself. One CAS wins, and the other copies are garbage.
 */
final class SlotTable {
    private static final VarHandle DIRECTORY = Handles.of(MethodHandles.lookup(), "directory", Segment[].class);

    /** The directory until the first call, whose one segment is frozen. Segments need a time, and the builder has none. */
    private static final Segment[] UNBORN = {new Segment(0, 1, new long[2], 0, 0)};

    static {
        UNBORN[0].freeze();
    }

    private final KeyStates states;
    private final Tuning tuning;
    private final long seed;
    private final int minDepth;
    private final int minSlots;

    /** The slots of the first segments, allocated by the builder. */
    private volatile long @Nullable [][] firstSlots;

    private volatile Segment[] directory = UNBORN;

    SlotTable(KeyStates states, Tuning tuning, int expectedKeys) {
        this.states = states;
        this.tuning = tuning;
        seed = tuning.seed();
        int slots = Math.max(2 * tuning.minSlots(), halfFull(expectedKeys));
        minSlots = Math.min(tuning.maxSlots(), slots / 2);
        minDepth = Integer.numberOfTrailingZeros(slots / minSlots);
        firstSlots = new long[1 << minDepth][2 * minSlots];
    }

    /** A bijection, so that the hash can stand for the key. It is seeded, so that chosen keys cannot pile up. */
    long hash(long key) {
        return hash(key, seed);
    }

    static long hash(long key, long seed) {
        return Bits.mix(key + seed);
    }

    Segment segmentOf(long hash) {
        Segment[] segments = directory;
        return segments[index(segments, hash)];
    }

    private static int index(Segment[] segments, long hash) {
        return (int) (((hash >>> 32) * segments.length) >>> 32);
    }

    /** Whether any call has been made. Until then the table has no keys and its clock no floor. */
    boolean isBorn() {
        return directory != UNBORN;
    }

    /** Starts the clock and makes the first segments, unless that is done. */
    void bear() {
        long[][] slots = firstSlots;
        if (slots != null) {
            long now = states.clock.readAndRaise();
            Segment[] first = new Segment[slots.length];
            for (int i = 0; i < first.length; i++) {
                first[i] = states.newSegment((long) i << -minDepth, minDepth, slots[i], now);
            }
            DIRECTORY.compareAndSet(this, UNBORN, first);
            firstSlots = null;
        }
    }

    /** Sees to it that a frozen segment is replaced. Whoever froze it is probably about to, so that gets a moment. */
    void helpRebuild(Segment frozen) {
        int spins = tuning.backoffSpins() * frozen.slots() / 128;
        while (spins-- > 0 && isBorn() && segmentOf(frozen.prefix) == frozen) {
            Thread.onSpinWait();
        }
        rebuild(frozen);
    }

    /** Replaces a segment by one or two that fit its live keys. On return it has been replaced, by someone. */
    void rebuild(Segment old) {
        bear();
        if (segmentOf(old.prefix) != old) {
            return;
        }
        old.freeze();
        long now = states.clock.readAndRaise();
        Census census = census(old, now);
        int slots = slotsFor(census.live());
        if (old.crowded && census.live() == census.used()) {
            // The same keys in the same size would give the same layout, and the same crowd.
            slots = Math.max(slots, 2 * old.slots());
        }
        boolean splits = slots > tuning.maxSlots();
        int depth = old.depth + (splits ? 1 : 0);
        Segment low = states.newSegment(old.prefix, depth, new long[splits ? slots : 2 * slots], now);
        Segment high = splits ? new Segment(low.end(), depth, new long[slots], low.base, low.baseGeneration) : low;
        low.quietUntil = copy(old, census, now, low, high);
        high.quietUntil = low.quietUntil;
        swap(old, old, low, high, census.tracked());
    }

    /** Gives back the memory of a segment that has only {@code live} keys left, if that is worth a rebuild. */
    void shrink(Segment segment, int live) {
        Segment merged = merge(segment, live);
        if (merged == null && 4 * slotsFor(live) <= segment.slots()) {
            rebuild(segment);
        }
        while (merged != null) {
            merged = merge(merged, merged.trackedKeys());
        }
    }

    /** Joins a sparse segment to the other half of its prefix if that is sparse too, and returns the result. */
    private @Nullable Segment merge(Segment one, int live) {
        if (one.depth == minDepth || 8 * live > tuning.maxSlots()) {
            return null;
        }
        Segment other = segmentOf(one.prefix ^ one.span());
        if (other.depth != one.depth || 4 * (live + other.trackedKeys()) > tuning.maxSlots()) {
            return null;
        }
        one.freeze();
        other.freeze();
        long now = states.clock.readAndRaise();
        Census first = census(one, now);
        Census second = census(other, now);
        long[] slots = new long[2 * slotsFor(first.live() + second.live())];
        Segment both = states.newSegment(one.prefix & other.prefix, one.depth - 1, slots, now);
        copy(one, first, now, both, both);
        copy(other, second, now, both, both);
        return swap(one, other, both, both, first.tracked() + second.tracked()) ? both : null;
    }

    private int slotsFor(int keys) {
        return Math.max(minSlots, halfFull(keys));
    }

    /** The fewest slots that these keys fill at most half of. */
    private static int halfFull(int keys) {
        return Integer.highestOneBit(Math.max(1, 4 * keys - 1));
    }

    /**
     * What a frozen segment holds. Keys in the journal or in objects count as live, because to look at each would cost a
     * cache miss. The sweep evicts those.
     *
     * @param lastExpired the greatest word that has expired
     * @param live the most keys that need a slot in its successor
     * @param tracked those and the expired ones
     * @param used those and the dead slots
     */
    private record Census(long lastExpired, int live, int tracked, int used) {}

    private Census census(Segment segment, long now) {
        long lastExpired = states.lastExpired(segment, now);
        long live = 0;
        long tracked = 0;
        long dead = 0;
        for (long state : segment.freeze().states) {
            live += Slot.above(state, lastExpired);
            tracked += Slot.above(state, Slot.EMPTY);
            dead += Slot.above(Slot.EMPTY, state);
        }
        return new Census(lastExpired, (int) live, (int) tracked, (int) (tracked + dead));
    }

    /** Copies a frozen segment's live keys to its successors, and returns a time before which none of theirs expires. */
    private long copy(Segment old, Census census, long now, Segment low, Segment high) {
        Snapshot snapshot = old.freeze();
        long ageing = states.ageing(old, low);
        Segment[] halves = {low, high};
        long least = Long.MAX_VALUE;
        boolean onlyWords = true;
        for (int group = 0, at = 0; group < snapshot.occupied.length; group++) {
            for (long bits = snapshot.occupied[group]; bits != 0; bits &= bits - 1) {
                int slot = group * Long.SIZE + Long.numberOfTrailingZeros(bits);
                long word = snapshot.states[at++];
                if (word <= census.lastExpired()) {
                    continue;
                }
                long key = old.key(slot);
                Segment successor = halves[(int) (key >>> -low.depth) & 1];
                if (word <= Slot.VALUE && word > ageing) {
                    successor.insert(key, word - ageing);
                    least = Math.min(least, word);
                } else {
                    copyIndirect(old, slot, word, successor);
                    onlyWords = false;
                }
            }
        }
        boolean lengthened = states.plans.retention().lengthened();
        long newKeysLast = now + states.shortestLifeNanos();
        long soonest = least == Long.MAX_VALUE ? newKeysLast : states.expiry(old, least, now);
        // What expires under a lengthened window may do so sooner after the next change.
        return onlyWords && !lengthened ? now + Math.min(soonest - now, newKeysLast - now) : now;
    }

    /** Copies a key that is journaled or sealed, or whose word is too old for the successor's base. */
    private void copyIndirect(Segment old, int slot, long state, Segment successor) {
        if (Slot.isOpen(state) && Slot.isJournaled(state)) {
            long moved = states.moveJournaled(old, successor, state);
            if (moved != Slot.EMPTY) {
                successor.insert(old.key(slot), moved);
            }
            return;
        }
        Object object = Slot.isSealed(state) ? old.freeze().object(slot) : null;
        if (object != KeyStates.RETIRED) {
            successor.insertSealed(
                    old.key(slot), object == null ? states.toObject(old, slot, state) : object, old.hint(slot));
        }
    }

    /** Puts {@code low} and {@code high} in the place of {@code one} and {@code other}, if those are both current. */
    private boolean swap(Segment one, Segment other, Segment low, Segment high, int trackedBefore) {
        int dropped = states.capacity.bounded
                ? trackedBefore - low.trackedKeys() - (high == low ? 0 : high.trackedKeys())
                : 0;
        long grown = bytesIn(low, high) - bytesIn(one, other);
        while (true) {
            Segment[] before = directory;
            if (before[index(before, one.prefix)] != one || before[index(before, other.prefix)] != other) {
                return false;
            }
            Segment[] after = before.length < 1 << low.depth ? resized(before, 2 * before.length) : before.clone();
            int entries = after.length >> low.depth;
            // Not Arrays.fill: Lincheck cannot see its writes, and would check a segment as if one thread owned it.
            for (int i = 0; i < entries; i++) {
                after[index(after, low.prefix) + i] = low;
                after[index(after, high.prefix) + i] = high;
            }
            boolean halves = one != other && Arrays.stream(after).allMatch(each -> after.length > 1 << each.depth);
            if (DIRECTORY.compareAndSet(this, before, halves ? resized(after, after.length / 2) : after)) {
                states.capacity.release(dropped);
                states.spend(grown);
                return true;
            }
            // Another thread has replaced some segment, perhaps an unrelated one.
        }
    }

    private long bytesIn(Segment one, Segment other) {
        return states.bytesIn(one) + (other == one ? 0 : states.bytesIn(other));
    }

    private static Segment[] resized(Segment[] segments, int length) {
        Segment[] resized = new Segment[length];
        Arrays.setAll(resized, i -> segments[(int) ((long) i * segments.length / length)]);
        return resized;
    }

    long trackedKeys() {
        Segment[] segments = directory;
        long count = 0;
        for (int i = 0; segments != UNBORN && i < segments.length; i += segments.length >> segments[i].depth) {
            count += segments[i].trackedKeys();
        }
        return count;
    }
}

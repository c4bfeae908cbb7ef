package io.slidelog.local;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The directory of segments, and the one way in which it changes: freeze, copy, swap.
 *
 * <p>The directory is an immutable array indexed by a hash's top bits; a segment with a shorter prefix fills several
 * neighbouring entries. To grow, shrink, split or merge, a thread freezes a segment, builds the successor alone from
 * its final snapshot, and swaps in a new directory by CAS. A thread that meets a frozen segment does all of that itself
 * rather than wait. One CAS wins, and the other copies are garbage.
 */
final class Table {
    private static final VarHandle DIRECTORY = Handles.of(MethodHandles.lookup(), "directory", Segment[].class);

    private final Rule rule;
    private final Logs logs;
    private final Capacity capacity;
    private final LongSupplier clock;
    private final Tuning tuning;
    private final long seed;

    /** The first two segments: frozen and empty, so that the first call, not the builder, fixes where time starts. */
    private final Segment[] unborn = {new Segment(0, 1, 1, 0), new Segment(Long.MIN_VALUE, 1, 1, 0)};

    private volatile Segment[] directory = unborn;

    Table(Rule rule, Logs logs, Capacity capacity, LongSupplier clock, Tuning tuning) {
        this.rule = rule;
        this.logs = logs;
        this.capacity = capacity;
        this.clock = clock;
        this.tuning = tuning;
        seed = tuning.seed();
        for (Segment segment : unborn) {
            segment.freeze();
        }
    }

    /** A bijection, so that the hash can stand for the key; seeded, so that chosen keys cannot pile up. */
    long hash(long key) {
        return hash(key, seed);
    }

    static long hash(long key, long seed) {
        // The finaliser of SplitMix64.
        long bits = key + seed;
        bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }

    Segment segmentOf(long hash) {
        Segment[] segments = directory;
        return segments[index(segments, hash)];
    }

    private static int index(Segment[] segments, long hash) {
        return (int) (((hash >>> 32) * segments.length) >>> 32);
    }

    /** The first hash past a segment; zero past the last. */
    static long end(Segment segment) {
        return segment.prefix + span(segment.depth);
    }

    private static long span(int depth) {
        return 1L << (Long.SIZE - depth);
    }

    boolean isUnborn(Segment segment) {
        return segment == unborn[0] || segment == unborn[1];
    }

    /** The greatest word that has expired {@code elapsed} after its segment's base. */
    long lastExpired(long elapsed) {
        return elapsed > Slot.VALUE / rule.scale ? Slot.VALUE : elapsed * rule.scale;
    }

    /** Ends a slot unless its state has changed, and gives back its place. */
    boolean kill(Segment segment, int slot, long state) {
        boolean killed = segment.replaceState(slot, state, Slot.DEAD);
        if (killed && state != Slot.EMPTY) {
            capacity.adjust(-1);
        }
        return killed;
    }

    /** Replaces a segment by one or two that fit its live keys. On return it has been replaced, by someone. */
    void rebuild(Segment old) {
        if (segmentOf(old.prefix) != old) {
            return;
        }
        if (isUnborn(old)) {
            Segment first = new Segment(old.prefix, old.depth, tuning.minSlots(), clock.getAsLong());
            swap(old, old, first, first, 0);
            return;
        }
        long now = old.now(clock.getAsLong());
        Census census = census(old, now);
        int slots = slotsFor(census.live());
        if (old.crowded && census.live() == census.used()) {
            // The same keys in the same size would give the same layout, and the same crowd.
            slots = Math.max(slots, 2 * old.slots());
        }
        boolean splits = slots > tuning.maxSlots();
        Segment low = new Segment(old.prefix, old.depth + (splits ? 1 : 0), splits ? slots / 2 : slots, now);
        Segment high = splits ? new Segment(end(low), low.depth, low.slots(), now) : low;
        swap(old, old, low, high, census.tracked() - copy(old, now, low, high));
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
        if (one.depth == 1 || 8 * live > tuning.maxSlots()) {
            return null;
        }
        Segment other = segmentOf(one.prefix ^ span(one.depth));
        if (other.depth != one.depth || 4 * (live + other.trackedKeys()) > tuning.maxSlots()) {
            return null;
        }
        long now = one.now(other.now(clock.getAsLong()));
        Census first = census(one, now);
        Census second = census(other, now);
        int slots = slotsFor(first.live() + second.live());
        Segment both = new Segment(one.prefix & other.prefix, one.depth - 1, slots, now);
        int dropped = first.tracked() - copy(one, now, both, both) + second.tracked() - copy(other, now, both, both);
        return swap(one, other, both, both, dropped) ? both : null;
    }

    /** The smallest segment that these keys fill at most half of. */
    private int slotsFor(int keys) {
        return Math.max(tuning.minSlots(), Integer.highestOneBit(Math.max(1, 4 * keys - 1)));
    }

    /**
     * What a frozen segment holds.
     *
     * @param live the most keys that need a slot in its successor
     * @param tracked those and the expired ones
     * @param used those and the dead slots
     */
    private record Census(int live, int tracked, int used) {}

    /** Freezes a segment, retires its expired logs, and counts. */
    private Census census(Segment segment, long now) {
        long[] states = segment.freeze();
        segment.advance(now);
        long elapsed = segment.elapsed(now);
        long lastExpired = lastExpired(elapsed);
        long live = 0;
        long tracked = 0;
        long dead = 0;
        for (int slot = 0; slot < states.length; slot++) {
            long state = states[slot];
            live += Slot.above(state, lastExpired);
            tracked += Slot.above(state, Slot.EMPTY);
            dead += Slot.above(Slot.EMPTY, state);
            if (Slot.isSealed(state) && logs.retire(segment, slot, state, elapsed)) {
                live--;
            }
        }
        return new Census((int) live, (int) tracked, (int) (tracked + dead));
    }

    /** After its census, copies a segment's live keys to successors whose base is {@code now}, and counts them. */
    private int copy(Segment old, long now, Segment low, Segment high) {
        long[] states = old.freeze();
        long lastExpired = lastExpired(old.elapsed(now));
        Segment[] halves = {low, high};
        int copied = 0;
        // By bit masks, so that there is one unpredictable branch for 64 slots rather than one for each.
        for (int from = 0; from < states.length; from += Long.SIZE) {
            long live = 0;
            for (int i = Math.min(Long.SIZE, states.length) - 1; i >= 0; i--) {
                live = live << 1 | Slot.above(states[from + i], lastExpired);
            }
            for (; live != 0; live &= live - 1) {
                int slot = from + Long.numberOfTrailingZeros(live);
                Object log = Slot.isSealed(states[slot]) ? logs.open(old, slot, states[slot]) : null;
                if (log != Logs.RETIRED) {
                    long key = old.key(slot);
                    Segment successor = halves[(int) (key >>> (Long.SIZE - low.depth)) & 1];
                    long state = states[slot];
                    successor.insert(key, state - Math.min(lastExpired, state & Slot.VALUE), log);
                    copied++;
                }
            }
        }

        // Another thread may have evicted here at a later time than ours.
        long floor = old.now(now);
        low.advance(floor);
        high.advance(floor);
        return copied;
    }

    /** Puts {@code low} and {@code high} in the place of {@code one} and {@code other}, if those are both current. */
    private boolean swap(Segment one, Segment other, Segment low, Segment high, int dropped) {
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
                capacity.adjust(-dropped);
                return true;
            }
            // Another thread has replaced some segment, perhaps an unrelated one.
        }
    }

    private static Segment[] resized(Segment[] segments, int length) {
        Segment[] resized = new Segment[length];
        Arrays.setAll(resized, i -> segments[(int) ((long) i * segments.length / length)]);
        return resized;
    }

    long trackedKeys() {
        Segment[] segments = directory;
        long count = 0;
        for (int i = 0; i < segments.length; i += segments.length >> segments[i].depth) {
            count += segments[i].trackedKeys();
        }
        return count;
    }
}

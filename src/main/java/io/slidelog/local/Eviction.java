package io.slidelog.local;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the expired keys of a {@link Table}, on the callers' threads.
 *
 * <p><b>Sweeping.</b> A cursor crosses the hash space two to four times per window, and the call that finds it overdue
 * sweeps one segment. The cursor is the due time itself, modulo the period, so one CAS claims a step, the work is spread
 * evenly under steady traffic, and after a silence the next calls catch up one segment each.
 *
 * <p><b>Making room.</b> A full table keeps a lower bound on the next expiry for itself, for each segment, and for each
 * block of slots. Until the first has passed, a new key costs one comparison; after that only due blocks are read. A
 * bound never has to be lowered, since expiries only move later and it is capped at that of a key yet to come.
 */
final class Eviction {
    private static final VarHandle DUE = Handles.of(MethodHandles.lookup(), "due", long.class);
    private static final long SHORTEST_PERIOD_NANOS = 1 << 20;
    private static final int BLOCK = 64;

    private final Table table;
    private final Rule rule;
    private final Logs logs;
    private final Capacity capacity;
    private final LongSupplier clock;
    private final long periodNanos;

    private volatile long due;
    private volatile @Nullable Long quietUntil;

    /** The hash at which room was last found. */
    private volatile long roomCursor;

    Eviction(Table table, Rule rule, Logs logs, Capacity capacity, LongSupplier clock) {
        this.table = table;
        this.rule = rule;
        this.logs = logs;
        this.capacity = capacity;
        this.clock = clock;
        periodNanos = Long.highestOneBit(Math.max(SHORTEST_PERIOD_NANOS, rule.longestLifeNanos / 2));
    }

    /** Called after each decision with its clock reading. */
    void tick(long reading) {
        if (isOverdue(due, reading)) {
            step();
        }
    }

    /** A due time more than a period ahead is overdue too: the clock started elsewhere, or stepped back. */
    private boolean isOverdue(long dueAt, long reading) {
        return ((dueAt - reading - 1) & -periodNanos) != 0;
    }

    private void step() {
        long dueAt = due;
        long reading = clock.getAsLong();
        if (!isOverdue(dueAt, reading)) {
            return;
        }
        // However long the silence was, catching up takes less than two rounds, and at least one.
        long lag = reading - dueAt;
        long from = lag >= 0 && lag < 2 * periodNanos ? dueAt : reading - periodNanos - (lag & (periodNanos - 1));
        Segment segment = table.segmentOf(from << (Long.numberOfLeadingZeros(periodNanos) + 1));
        long stepNanos = Math.max(1, periodNanos >> segment.depth);
        if (DUE.compareAndSet(this, dueAt, (from | (stepNanos - 1)) + 1)) {
            sweep(segment, reading);
        }
    }

    void sweepAll() {
        long hash = 0;
        do {
            Segment segment = table.segmentOf(hash);
            if (sweep(segment, clock.getAsLong())) {
                hash = Table.end(segment);
                if (hash == 0) {
                    return;
                }
            }
        } while (true);
    }

    /** Returns false if the segment was frozen; it has been replaced then. */
    private boolean sweep(Segment segment, long reading) {
        if (table.isUnborn(segment)) {
            return true;
        }
        long elapsed = age(segment, reading);
        long lastExpired = table.lastExpired(elapsed);
        int live = 0;
        for (int slot = 0; slot <= segment.mask; slot++) {
            live += (int) Slot.above(evict(segment, slot, elapsed, lastExpired), Slot.EMPTY);
        }
        if (segment.isFrozen()) {
            table.rebuild(segment);
            return false;
        }
        table.shrink(segment, live);
        return true;
    }

    private static long age(Segment segment, long reading) {
        segment.advance(reading);
        return segment.elapsed(segment.now(reading));
    }

    /** Kills a slot if it has expired, and returns its state. */
    private long evict(Segment segment, int slot, long elapsed, long lastExpired) {
        long state = segment.state(slot);
        if (state > 0 && (Slot.isSealed(state) ? logs.retire(segment, slot, state, elapsed) : state <= lastExpired)) {
            table.kill(segment, slot, state);
            return segment.state(slot);
        }
        return state;
    }

    /** Evicts until a place is free. Returns zero if one may be, or else the nanoseconds until one can be. */
    long makeRoom(long reading) {
        Long quiet = quietUntil;
        if (quiet != null && quiet - reading > 0) {
            return capacity.isFull() ? quiet - reading : 0;
        }
        long soonest = rule.shortestLifeNanos;
        long start = roomCursor;
        long hash = start;
        long covered;
        do {
            Segment segment = table.segmentOf(hash);
            if (!table.isUnborn(segment)) {
                soonest = Math.min(soonest, evictDue(segment, reading));
            }
            if (soonest <= 0 || !capacity.isFull()) {
                roomCursor = hash;
                return 0;
            }
            covered = hash - start;
            hash = Table.end(segment);
        } while (Long.compareUnsigned(hash - start, covered) > 0);
        quietUntil = reading + soonest;
        return soonest;
    }

    /** Evicts from a segment's due blocks. Returns the nanoseconds until the next is due, or zero if it was frozen. */
    private long evictDue(Segment segment, long reading) {
        long now = segment.now(reading);
        long soonest = segment.quietUntil;
        long elapsed = segment.elapsed(now);
        if (soonest <= elapsed) {
            segment.advance(now);
            AtomicLongArray blocks = segment.blockQuietUntil;
            if (blocks == null) {
                blocks = new AtomicLongArray(segment.mask / BLOCK + 1);
                segment.blockQuietUntil = blocks;
            }
            soonest = Long.MAX_VALUE;
            for (int block = 0; block < blocks.length(); block++) {
                long bound = blocks.get(block);
                if (bound <= elapsed) {
                    bound = evictBlock(segment, block, elapsed);
                    if (bound < 0) {
                        table.rebuild(segment);
                        return 0;
                    }
                    blocks.set(block, bound);
                }
                soonest = Math.min(soonest, bound);
            }
            segment.quietUntil = soonest;
        }
        return soonest - elapsed + (now - reading);
    }

    /** Returns the block's next expiry, from the base; or a negative number if the segment needs a rebuild. */
    private long evictBlock(Segment segment, int block, long elapsed) {
        if (elapsed > rule.horizonNanos) {
            return -1;
        }
        long lastExpired = table.lastExpired(elapsed);
        long soonest = elapsed + rule.shortestLifeNanos;
        for (int slot = block * BLOCK; slot < Math.min((block + 1) * BLOCK, segment.slots()); slot++) {
            long state = evict(segment, slot, elapsed, lastExpired);
            if (state > 0) {
                long expiry = Slot.isSealed(state) ? logs.expiry(segment, slot, state) : (state - 1) / rule.scale + 1;
                soonest = Math.min(soonest, Math.max(0, expiry));
            }
        }
        return segment.isFrozen() ? -1 : soonest;
    }
}

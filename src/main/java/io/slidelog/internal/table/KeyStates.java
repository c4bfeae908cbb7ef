package io.slidelog.internal.table;

import io.slidelog.Decision;
import io.slidelog.internal.FlooredClock;
import io.slidelog.internal.rule.LimitSet;
import io.slidelog.internal.rule.Operation;
import io.slidelog.internal.store.Capacity;
import io.slidelog.internal.store.LogBudget;
import io.slidelog.internal.store.Plans;
import io.slidelog.internal.store.Receipt;
import io.slidelog.internal.store.StoreSettings;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * What one algorithm keeps in a slot, and how it decides on it. The table finds, moves and evicts slots, and leaves
 * their meaning to this class.
 *
 * <p>The deciding methods make one try, which ends in an answer or an {@link Outcome}. The slot and the limits that they
 * are given have been read already, and they read the clock themselves.
 */
abstract class KeyStates {
    /** Takes the place of an evicted key's object, so that no late writer can replace that. */
    static final Object RETIRED = new Object();

    final Plans plans;
    final Capacity capacity;
    final LogBudget budget;
    final FlooredClock clock;

    /** The {@link #bytesOf bytes of} the objects in the table, if the budget is bounded. */
    final LongAdder objectBytes = new LongAdder();

    /** The age at which a segment must be rebuilt on a newer base before a word is written in it. */
    final long horizonNanos;

    private final long floorLagNanos;

    KeyStates(StoreSettings settings, Tuning tuning, long horizonNanos) {
        plans = settings.plans();
        capacity = settings.capacity();
        budget = settings.budget();
        clock = settings.clock();
        floorLagNanos = tuning.floorLagNanos();
        this.horizonNanos = horizonNanos;
    }

    /** Decides on an open word. */
    abstract Decision decideWord(
            Segment segment,
            int slot,
            long word,
            LimitSet limits,
            Operation operation,
            int permits,
            @Nullable Receipt receipt);

    /** Decides on a sealed slot's object. */
    abstract Decision decideObject(
            Segment segment,
            int slot,
            long state,
            Object object,
            LimitSet limits,
            Operation operation,
            int permits,
            @Nullable Receipt receipt);

    /** Gives back part of a receipt's charge without looking its key up, if that can be done, and says whether it was. */
    boolean refundInPlace(Receipt receipt, int permits) {
        return false;
    }

    /** Tries once to give back part of a receipt's charge, and says whether that is done or has nothing to do. */
    abstract boolean refund(Segment segment, int slot, Object object, Receipt receipt, int permits);

    /** Whether a receipt's charge would still count at {@code now}. */
    abstract boolean stillCounts(Receipt receipt, LimitSet limits, long now);

    /** A new object that holds the state of a word, which may be sealed. */
    abstract Object toObject(Segment segment, int slot, long state);

    /** Gives a sealed slot its first object, unless another thread has. */
    void install(Segment segment, int slot, long state) {
        replaceObject(segment, slot, null, toObject(segment, slot, state));
    }

    /**
     * Retires a sealed slot's object if nothing in it counts at {@code now}, and otherwise may make it smaller.
     *
     * @param object null if the slot has none yet
     * @param cancelled whether the caller has just cancelled a hold of this key
     * @return when it expires, which is after {@code now} unless it is retired or another thread changed it
     */
    abstract long retireIfIdle(
            Segment segment, int slot, long state, @Nullable Object object, long now, boolean cancelled);

    /** Whether a sealed slot was probably charged so lately that a sweep need not fetch its object. */
    boolean seemsLive(Segment segment, int slot, long now) {
        return false;
    }

    /** Starts to load a sealed slot's object into the cache. */
    void fetch(Segment segment, int slot) {}

    /** Lets go of the memory of a slot that a reset has just killed. */
    void forgotten(Segment segment, int slot, long state) {
        if (Slot.isSealed(state) && segment.object(slot) != null) {
            // It does not matter if this loses a race.
            replaceObject(segment, slot, segment.object(slot), RETIRED);
        }
    }

    /** What an object takes of the budget. */
    long bytesOf(@Nullable Object object) {
        return 0;
    }

    /** The same for a segment that is frozen, or not yet shared. */
    final long bytesIn(Segment segment) {
        long bytes = 0;
        Snapshot frozen = segment.isFrozen() ? segment.freeze() : null;
        for (int slot = 0; budget.bounded && segment.hasObjects() && slot <= segment.mask; slot++) {
            bytes += bytesOf(frozen == null ? segment.object(slot) : frozen.object(slot));
        }
        return bytes;
    }

    /** As {@link Segment#replaceObject}, and keeps count of the bytes. */
    final boolean replaceObject(Segment segment, int slot, @Nullable Object object, Object with) {
        boolean replaced = segment.replaceObject(slot, object, with);
        if (replaced && budget.bounded) {
            spend(bytesOf(with) - bytesOf(object));
        }
        return replaced;
    }

    /** Notes that the objects have grown by so much, which may be less than nothing. */
    final void spend(long bytes) {
        if (bytes != 0) {
            objectBytes.add(bytes);
        }
    }

    /** The longest that a key stays live after a charge. */
    abstract long longestLifeNanos();

    /** How long a new key is taken to stay live, at least, by whoever looks for room. */
    abstract long shortestLifeNanos();

    /** A segment for keys that are charged from {@code now} on. */
    abstract Segment newSegment(long prefix, int depth, long[] words, long now);

    /** The greatest word of this segment that has expired at {@code now}, among those that are their whole state. */
    abstract long lastExpired(Segment segment, long now);

    /** When an open word expires. If that is after {@code now}, any time between the two will do. */
    abstract long expiry(Segment segment, long word, long now);

    /** What to take from a live word that is its whole state, when it moves from one segment to the other. */
    abstract long ageing(Segment from, Segment to);

    /** Moves a journaled word to another segment. Returns {@link Slot#EMPTY} if it has long expired. */
    long moveJournaled(Segment from, Segment to, long word) {
        throw new AssertionError("only logs have a journal");
    }

    /** Frees what belongs to no one key. Called as part of sweeping, with the floor raised to {@code now}. */
    void sweep(long now) {}

    /** The time of a decision for which the clock gave this reading. */
    final long timeAt(long reading) {
        return clock.follow(reading, floorLagNanos);
    }

    /** Whether a word can be written at {@code now}. If not, the segment is frozen, so the next try rebuilds it. */
    final boolean isWithinHorizon(Segment segment, long now) {
        if (Long.compareUnsigned(now - segment.base, horizonNanos) <= 0) {
            return true;
        }
        segment.freeze();
        return false;
    }

    /** Whether this is the overrun of a hold that a reset has voided, given the identity that its key has now. */
    final boolean isVoid(Operation operation, @Nullable Receipt receipt, long identity, LimitSet limits, long now) {
        return operation == Operation.OVERRUN
                && receipt != null
                && receipt.isVoid(identity, stillCounts(receipt, limits, now));
    }

    /**
     * Whether a call that charges nothing must <em>fence</em>: change the key's state, without changing its meaning.
     *
     * <p>A writer may have read the clock and not yet made its CAS. If this call answered without the writer's charge,
     * and the writer then succeeded with its earlier time, the two answers would fit no order. The change makes that CAS
     * fail. It is not needed if the answer is a bare no, which one more charge would not alter, or if there is nothing
     * left, because a writer with the same limits and an earlier time found nothing either.
     *
     * @param othersMayWrite whether such a writer may have other limits, or be an overrun
     */
    static boolean mustFence(Operation operation, Decision decision, boolean othersMayWrite) {
        return operation.wantsDetails() && (decision.remaining() > 0 || othersMayWrite);
    }

    /** Ends a slot unless its state has changed, and gives back its place. */
    final boolean kill(Segment segment, int slot, long state) {
        boolean killed = segment.replaceState(slot, state, Slot.DEAD);
        if (killed) {
            capacity.release(1);
        }
        return killed;
    }

    /** Fences an expired word by evicting it. */
    final boolean killExpired(Segment segment, int slot, long word, long now) {
        clock.raiseTo(now);
        return kill(segment, slot, word);
    }
}

package io.slidelog.internal.table;

import static io.slidelog.internal.table.Outcome.LOST;
import static io.slidelog.internal.table.Outcome.MOVED;
import static io.slidelog.internal.table.Outcome.STALE;
import static io.slidelog.internal.table.Outcome.ifWon;

import io.slidelog.Decision;
import io.slidelog.internal.rule.Gauge;
import io.slidelog.internal.rule.LimitSet;
import io.slidelog.internal.rule.Nanos;
import io.slidelog.internal.rule.Operation;
import io.slidelog.internal.store.Plans;
import io.slidelog.internal.store.Receipt;
import io.slidelog.internal.store.StoreSettings;
import org.jspecify.annotations.Nullable;

/**
 * The half of the exact log that works on sealed slots, whose charges are in a {@link Ring}. This is where a service's
 * regular clients live. {@link LogStates} adds the open words.
 *
 * <p>A warm decision takes two rounds of cache misses: the slot with its object and its hint, and then the ring's header
 * with the cells that the hint names. A charge writes one cell and the hint. A refusal usually writes nothing.
 *
 * <p>A ring has an <em>owner</em>: the limits under which it may be appended to. A call that finds nothing left under the
 * owner's limits need not {@link #mustFence fence}, however many plans the limiter has, because a call under any others
 * must close the ring first. That call's ring is for anybody, until it is next replaced.
 */
abstract class Rings extends KeyStates {
    /** A ring larger than this counts against the budget, and is made smaller once at most a quarter of it is live. */
    private static final int SMALL_RING = 16;

    /** A hint's top byte says in which tick the key was last charged. A window has at least this many. */
    private static final int TICKS_PER_WINDOW = 8;

    private static final int TICK_MASK = -1 << Ring.HINT_BITS;

    final LogEdits edits;
    private final int tickShift;

    Rings(StoreSettings settings, Tuning tuning, long horizonNanos) {
        super(settings, tuning, horizonNanos);
        edits = new LogEdits(tuning);
        tickShift = Long.numberOfTrailingZeros(Long.highestOneBit(settings.windows()[0] / TICKS_PER_WINDOW | 1));
    }

    /** The log that a word stands for, whether or not the word is sealed. */
    abstract Log toLog(Segment segment, int slot, long state);

    @Override
    final Decision decideObject(
            Segment segment,
            int slot,
            long state,
            Object stored,
            LimitSet limits,
            Operation operation,
            int permits,
            @Nullable Receipt receipt) {
        int hint = segment.hint(slot);
        long[] ring = Log.ringOf(stored);
        long view = Ring.guess(ring, hint);
        long next = Ring.nextCell(ring, view);
        long newest = Ring.newestCell(ring, view);
        if (!Ring.isNext(view, next, newest)) {
            segment.setHint(slot, (hint & TICK_MASK) | Ring.hint(ring, Ring.search(ring), 0));
            return MOVED;
        }
        long reading = clock.read();
        long now = Nanos.later(timeAt(reading), Ring.timeIn(ring, view, newest));
        if (!plans.isCurrent(limits) || !segment.holds(slot, state)) {
            return STALE;
        }
        if (isVoid(operation, receipt, Ring.identity(ring), limits, now)) {
            return Gauge.NO;
        }
        view = counted(ring, view, limits, now);
        Decision decision = stored instanceof Log log
                ? Log.RULE.judge(log, view, limits, now, now - reading, operation, permits)
                : Log.RING_RULE.judge(ring, view, limits, now, now - reading, operation, permits);
        boolean charges = decision.allowed() && operation.charges();
        if (Ring.isClosed(next)) {
            return ifWon(
                    succeed(segment, slot, stored, limits, operation, now, charges ? permits : 0, receipt), decision);
        }
        if (!charges) {
            return confirm(ring, view, next, newest, limits, operation, decision);
        }
        if (!takes(stored, view, limits, operation, now, permits)) {
            // The next try reads the clock anew, since up to this CAS a later call may have answered without a fence.
            Ring.close(ring, view, next, newest);
            return MOVED;
        }
        if (!Ring.append(ring, view, next, newest, now, permits, operation == Operation.HOLD)) {
            return LOST;
        }
        segment.setHint(slot, tick(now) | Ring.hint(ring, view, 1));
        note(receipt, operation, ring, Ring.next(view), now);
        return decision;
    }

    /** A view whose counts are those of the two longest windows at {@code now}. */
    private static long counted(long[] ring, long view, LimitSet limits, long now) {
        int first = Ring.entriesAfter(ring, view, limits.startOf(0, now), Ring.entriesIn(view, 0));
        int second = limits.count() > 1
                ? Ring.entriesAfter(ring, view, limits.startOf(1, now), Ring.entriesIn(view, 1))
                : first;
        return Ring.viewOf(ring, Ring.next(view), first, second);
    }

    /** Makes an answer that charges nothing stand. */
    private static Decision confirm(
            long[] ring, long view, long next, long newest, LimitSet limits, Operation operation, Decision decision) {
        if (!mustFence(operation, decision, limits.uneven && Ring.owner(ring) != Ring.ownerFor(limits.fingerprint))) {
            return ifWon(Ring.isUnchanged(ring, view, next, newest), decision);
        }
        if (Ring.canTouch(view, next)) {
            return ifWon(Ring.touch(ring, view, next, newest), decision);
        }
        Ring.close(ring, view, next, newest);
        return MOVED;
    }

    /** Whether a charge should go into the log's present ring. */
    private static boolean takes(
            Object stored, long view, LimitSet limits, Operation operation, long now, int permits) {
        long[] ring = Log.ringOf(stored);
        long cutoff = limits.retention.cutoff(now);
        boolean wasteful = (stored instanceof Log log && log.archive != null)
                ? log.archive.newest() - cutoff <= 0
                : Ring.entriesIn(view, 0) <= Ring.size(ring) / 4 && isOversized(ring, view, cutoff);
        return !wasteful && mayAppend(ring, limits, operation) && Ring.hasRoom(ring, view, cutoff, now, permits);
    }

    private static boolean isOversized(long[] ring, long view, long cutoff) {
        return Ring.size(ring) > SMALL_RING && Ring.entriesAfter(ring, view, cutoff, 0) <= Ring.size(ring) / 4;
    }

    private static boolean mayAppend(long[] ring, LimitSet limits, Operation operation) {
        long owner = Ring.owner(ring);
        return owner == Ring.ANYBODY || (owner == Ring.ownerFor(limits.fingerprint) && operation != Operation.OVERRUN);
    }

    /** Installs the successor of a closed ring, with a charge unless {@code permits} is zero. False if a race was lost. */
    private boolean succeed(
            Segment segment,
            int slot,
            Object stored,
            LimitSet limits,
            Operation operation,
            long now,
            int permits,
            @Nullable Receipt receipt) {
        Log closed = withinBudget(Log.read(stored, segment.hint(slot)), limits, now);
        if (permits == 0) {
            return replace(segment, slot, stored, edits.refunded(closed, limits, now, 0), segment.hint(slot));
        }
        boolean owns = operation != Operation.OVERRUN && mayAppend(closed.ring, limits, operation);
        long owner = owns ? Ring.ownerFor(limits.fingerprint) : Ring.ANYBODY;
        Log log = edits.charged(closed, limits, owner, now, permits, operation == Operation.HOLD);
        boolean won = replace(segment, slot, stored, log, tick(now));
        if (won) {
            note(receipt, operation, log.ring, Ring.next(log.view) - 1, now);
        }
        return won;
    }

    /** A log that is final or not yet shared, thinned if it is long and memory is short. */
    final Log withinBudget(Log log, LimitSet limits, long now) {
        return Ring.size(log.ring) > SMALL_RING && budget.isSpent() ? edits.thinned(log, limits, now) : log;
    }

    /** A small ring is paid for by the key's place. */
    @Override
    final long bytesOf(@Nullable Object stored) {
        if (stored == null || stored == RETIRED) {
            return 0;
        }
        long archived = stored instanceof Log log && log.archive != null ? log.archive.bytes() : 0;
        return archived + (long) Math.max(0, Ring.size(Log.ringOf(stored)) - SMALL_RING) * Long.BYTES;
    }

    private static void note(@Nullable Receipt receipt, Operation operation, long[] ring, int at, long now) {
        if (receipt != null && operation == Operation.HOLD) {
            receipt.charged(Ring.identity(ring), now);
            receipt.cells = ring;
            receipt.note = at;
        }
    }

    private boolean replace(Segment segment, int slot, @Nullable Object stored, Log with, int tick) {
        boolean replaced = replaceObject(segment, slot, stored, with.stored());
        if (replaced) {
            segment.setHint(slot, (tick & TICK_MASK) | Ring.hint(with.ring, with.view, 0));
        }
        return replaced;
    }

    @Override
    final void install(Segment segment, int slot, long state) {
        Log log = toLog(segment, slot, state);
        replace(segment, slot, null, log, tick(Ring.time(log.ring, log.view, 1)));
    }

    @Override
    final Object toObject(Segment segment, int slot, long state) {
        return toLog(segment, slot, state).stored();
    }

    /** Nearly every hold is settled while it is still its key's newest charge. */
    @Override
    final boolean refundInPlace(Receipt receipt, int permits) {
        long[] ring = receipt.cells;
        return ring != null && Ring.refundHeld(ring, (int) receipt.note, receipt.chargedAt(), permits);
    }

    /** A refund needs no clock: once the charge has expired, no window counts the entry that it changes. */
    @Override
    final boolean refund(Segment segment, int slot, Object stored, Receipt receipt, int permits) {
        return !receipt.belongsTo(Ring.identity(Log.ringOf(stored)))
                || rewrite(segment, slot, stored, receipt.chargedAt(), permits);
    }

    /** Closes a log's ring and installs a copy, with a refund that may be nothing. False if a race was lost. */
    private boolean rewrite(Segment segment, int slot, Object stored, long time, int refund) {
        Log log = Log.read(stored, segment.hint(slot));
        LimitSet limits = plans.get(Plans.DEFAULT);
        return log.close()
                && replace(segment, slot, stored, edits.refunded(log, limits, time, refund), segment.hint(slot));
    }

    @Override
    final boolean stillCounts(Receipt receipt, LimitSet limits, long now) {
        return receipt.chargedAt() - limits.retention.cutoff(now) > 0;
    }

    /**
     * Only a call that has cancelled a hold evicts an empty log before its time. A log is also empty between its sealing
     * and a charge too heavy for a word, and two such calls at a full table could evict each other's for ever.
     */
    @Override
    @SuppressWarnings("ReferenceEquality") // An archive from which nothing can be dropped is returned as it is.
    final long retireIfIdle(
            Segment segment, int slot, long state, @Nullable Object stored, long now, boolean cancelled) {
        Log log = stored == null ? toLog(segment, slot, state) : Log.read(stored, segment.hint(slot));
        long cutoff = plans.retention().cutoff(now);
        long expiry = cancelled && log.isEmpty() ? cutoff : plans.retention().expiry(log.lastChargedAt());
        if (expiry - now <= 0) {
            clock.raiseTo(expiry);
            if (log.close()) {
                replaceObject(segment, slot, stored, RETIRED);
            }
        } else if (stored != null
                && !cancelled
                && (log.archive == null
                        ? isOversized(log.ring, log.view, cutoff)
                        : Archive.after(log.archive, cutoff) != log.archive)) {
            rewrite(segment, slot, stored, now, 0);
        }
        return expiry;
    }

    /** The tick wraps, so an idle key may be passed over by one sweep in 32. */
    @Override
    final boolean seemsLive(Segment segment, int slot, long now) {
        return (tick(now) - (segment.hint(slot) & TICK_MASK)) >>> Ring.HINT_BITS < TICKS_PER_WINDOW;
    }

    @Override
    final void fetch(Segment segment, int slot) {
        if (segment.object(slot) instanceof long[] ring) {
            Ring.fetch(ring, segment.hint(slot));
        }
    }

    private int tick(long time) {
        return (int) (time >> tickShift) << Ring.HINT_BITS;
    }
}

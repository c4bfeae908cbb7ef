package io.slidelog.local;

import io.slidelog.Decision;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The decisions of the lock-free designs: one {@link Table}, under any {@link Rule}. docs/how-it-works.md has the
 * argument in full.
 *
 * <p><b>Every decision reads the key's state, then the clock, and then confirms that the state is unchanged</b>, by the
 * CAS that charges it or by reading it again. No state recurs, so it was the key's state when the clock was read, and
 * that is the instant at which the call takes effect. A try that fails has either moved the structure on or lost to a
 * thread that did, so some call always completes, wherever any thread stops.
 *
 * <p>A key's first permit costs one cache miss, one clock read and two CASes on one line, and no object. A refusal by
 * {@code tryAcquire} writes nothing.
 */
final class LockFreeLimiter extends AbstractLimiter {
    /** The keys whose cache misses a batch overlaps. */
    private static final int BATCH = 64;

    private static final int MOST_BACKOFF_DOUBLINGS = 4;

    private final Rule rule;
    private final Logs logs;
    private final Table table;
    private final Eviction eviction;
    private final LongSupplier clock;
    private final int maxProbe;
    private final int backoffSpins;
    private final long horizonNanos;
    private final boolean remembersTime;

    LockFreeLimiter(Settings settings, Design design, Tuning tuning) {
        super(settings);
        Windows windows = new Windows(settings.longestFirst());
        rule = switch (design) {
            case TOKEN_BUCKET -> TokenRule.of(windows, settings.burst());
            case FIXED_WINDOW -> CounterRule.of(windows);
            default -> new LogRule(windows);
        };
        clock = settings.clock();
        logs = new Logs(rule, windows, tuning);
        table = new Table(rule, logs, capacity, clock, tuning);
        eviction = new Eviction(table, rule, logs, capacity, clock);
        maxProbe = tuning.maxProbe();
        backoffSpins = tuning.backoffSpins();
        horizonNanos = rule.horizonNanos;
        remembersTime = rule.forgetsTime() && clock != Settings.SYSTEM_CLOCK;
    }

    static LockFreeLimiter slidingLog(Settings settings) {
        return new LockFreeLimiter(settings, Design.LOCK_FREE, Tuning.standard());
    }

    static LockFreeLimiter tokenBucket(Settings settings) {
        return new LockFreeLimiter(settings, Design.TOKEN_BUCKET, Tuning.standard());
    }

    static LockFreeLimiter fixedWindow(Settings settings) {
        return new LockFreeLimiter(settings, Design.FIXED_WINDOW, Tuning.standard());
    }

    @Override
    public boolean tryAcquire(long key) {
        return decideHash(table.hash(key), 1, null);
    }

    @Override
    Decision judge(long key, int permits) {
        Verdict verdict = new Verdict(permits);
        decideHash(table.hash(key), permits, verdict);
        return verdict.decision();
    }

    /** With no verdict to fill in, {@code permits} is one. */
    private boolean decideHash(long hash, int permits, @Nullable Verdict verdict) {
        int collisions = 0;
        while (true) {
            int outcome = attempt(hash, permits, verdict);
            if (outcome <= Outcome.ALLOWED) {
                return outcome == Outcome.ALLOWED;
            }
            if (outcome == Outcome.COLLIDED) {
                backOff(collisions++);
            }
        }
    }

    /** Leaves the cache line to the winner for a bounded moment. It waits for no one. */
    private void backOff(int collisions) {
        for (int spins = backoffSpins << Math.min(collisions, MOST_BACKOFF_DOUBLINGS); spins > 0; spins--) {
            Thread.onSpinWait();
        }
    }

    private int attempt(long hash, int permits, @Nullable Verdict verdict) {
        Segment segment = table.segmentOf(hash);
        int slot = segment.find(hash);
        if (segment.isFrozen()) {
            return rebuild(segment);
        }
        boolean claimed = slot < 0;
        if (claimed) {
            if ((verdict != null && !canCharge(permits)) || capacity.isFull()) {
                return decideUntracked(hash, permits, verdict);
            }
            slot = claim(segment, hash, ~slot);
            if (slot < 0) {
                return Outcome.AGAIN;
            }
        }
        long state = segment.state(slot);
        if (!Slot.isValue(state)) {
            return state == Slot.DEAD ? Outcome.AGAIN : decideLog(segment, slot, state, permits, verdict);
        }
        return decideWord(segment, slot, state, clock.getAsLong(), claimed, permits, verdict);
    }

    private boolean canCharge(int permits) {
        return permits != PEEK && permits <= rule.mostPermits;
    }

    /** Claims the free slot at this distance from the key's home. Returns it, or a negative number to try again. */
    private int claim(Segment segment, long hash, int distance) {
        if (distance > Math.min(maxProbe, segment.mask >> 1)) {
            segment.crowded = true;
            table.rebuild(segment);
            return -1;
        }
        int slot = segment.slotAt(hash, distance);
        return segment.claim(slot, hash) ? slot : -1;
    }

    private int rebuild(Segment segment) {
        table.rebuild(segment);
        return Outcome.AGAIN;
    }

    /** Decides on an unsealed word that was read before the clock. */
    private int decideWord(
            Segment segment,
            int slot,
            long word,
            long reading,
            boolean claimed,
            int permits,
            @Nullable Verdict verdict) {
        long now = segment.now(reading);
        long elapsed = now - segment.base;
        if (elapsed < 0 || elapsed > horizonNanos) {
            return rebuild(segment);
        }
        long next = (verdict == null || canCharge(permits)) ? rule.charge(word, elapsed, permits) : Rule.REFUSED;
        if (verdict != null) {
            rule.account(word, segment.base).judge(now, verdict.begin(now - reading));
            if (!canCharge(permits) && word <= table.lastExpired(elapsed)) {
                // An answer that shows a new key must fail any writer that read an earlier time and has yet to write.
                segment.advance(now);
                return table.kill(segment, slot, word) ? decideAsNew(verdict) : Outcome.COLLIDED;
            }
        }
        if (next == Rule.REFUSED) {
            return finish(segment.holds(slot, word) ? Outcome.REFUSED : Outcome.COLLIDED, reading);
        }
        if (remembersTime) {
            segment.advance(now);
        }
        boolean takesPlace = word == Slot.EMPTY && capacity.bounded;
        if (!(takesPlace ? track(segment, slot, next, claimed) : segment.replaceState(slot, word, next))) {
            return Outcome.COLLIDED;
        }
        if (!Slot.isSealed(next)) {
            return finish(Outcome.ALLOWED, reading);
        }
        return verdict == null ? decideSealed(segment, slot, next) : Outcome.AGAIN;
    }

    /** Goes on from this call's own seal. The clock is read anew: up to the seal, a later peek may have shown room. */
    private int decideSealed(Segment segment, int slot, long state) {
        long reading = clock.getAsLong();
        return logs.openCharged(segment, slot, state, segment.now(reading))
                ? finish(Outcome.ALLOWED, reading)
                : Outcome.AGAIN;
    }

    /**
     * Writes a slot's first state under {@code maxKeys}. The thread that claimed the slot needs a free place. One that
     * found the claim takes a place regardless: the last one may be held for this very key, and to pass the request
     * untracked could put the key over its limit.
     */
    private boolean track(Segment segment, int slot, long first, boolean claimed) {
        if (claimed && !capacity.tryTake()) {
            table.kill(segment, slot, Slot.EMPTY);
            return false;
        }
        boolean written = segment.replaceState(slot, Slot.EMPTY, first);
        capacity.adjust((written ? 1 : 0) - (claimed ? 1 : 0));
        return written;
    }

    private int decideLog(Segment segment, int slot, long state, int permits, @Nullable Verdict verdict) {
        Object log = segment.log(slot);
        if (log instanceof long[] ring) {
            return decideRing(segment, slot, state, ring, permits, verdict);
        }
        if (log instanceof Box box) {
            return decideBox(segment, slot, state, box, permits, verdict == null ? new Verdict(permits) : verdict);
        }
        if (log == null) {
            logs.open(segment, slot, state);
        } else {
            table.kill(segment, slot, state);
        }
        return Outcome.AGAIN;
    }

    private int decideRing(Segment segment, int slot, long state, long[] ring, int permits, @Nullable Verdict verdict) {
        int at = Ring.hint(ring);
        long cell = Ring.cell(ring, at);
        long newest = Ring.cellBefore(ring, at, 1);
        if (!Ring.isNext(at, cell, newest)) {
            Ring.findNext(ring);
            return Outcome.AGAIN;
        }
        long reading = clock.getAsLong();
        long now = segment.now(reading);
        if (!isCurrent(segment, slot, state, now)) {
            return Outcome.AGAIN;
        }
        if ((cell & Ring.CLOSED) != 0) {
            segment.replaceLog(slot, ring, logs.reopen(ring, now));
            return Outcome.AGAIN;
        }
        long time = Math.max(now - Ring.base(ring), Math.max(0, Ring.time(newest)));
        if (verdict != null) {
            verdict.begin(Ring.base(ring) + time - reading);
        }
        return finish(logs.decide(ring, at, cell, time, permits, verdict), reading);
    }

    private int decideBox(Segment segment, int slot, long state, Box box, int permits, Verdict verdict) {
        Box.Version version = box.read();
        long reading = clock.getAsLong();
        long now = segment.now(reading);
        if (!isCurrent(segment, slot, state, now)) {
            return Outcome.AGAIN;
        }
        if (version.closed()) {
            // Only an expired box is closed, so this finishes an eviction.
            segment.advance(version.expiry());
            segment.replaceLog(slot, box, Logs.RETIRED);
            return Outcome.AGAIN;
        }
        now = Nanos.later(now, version.seen());
        boolean stands = box.decide(version, now, permits, verdict.begin(now - reading));
        return finish(stands ? Outcome.of(verdict.allowed()) : Outcome.COLLIDED, reading);
    }

    /**
     * Whether a log, read before the clock, was still the key's when the clock was read: not reset, and not installed
     * too late for the segment's successor to have it.
     */
    private boolean isCurrent(Segment segment, int slot, long state, long now) {
        if (segment.elapsed(now) > horizonNanos) {
            table.rebuild(segment);
            return false;
        }
        return segment.holds(slot, state);
    }

    private int finish(int outcome, long reading) {
        if (outcome <= Outcome.ALLOWED) {
            eviction.tick(reading);
        }
        return outcome;
    }

    /** Decides for a key that has no slot, and that either needs none or found the table full. */
    private int decideUntracked(long hash, int permits, @Nullable Verdict verdict) {
        long reading = clock.getAsLong();
        if (permits > rule.mostPermits || !capacity.isFull()) {
            return (verdict == null || canCharge(permits)) ? Outcome.AGAIN : finish(decideAsNew(verdict), reading);
        }
        long roomInNanos = eviction.makeRoom(reading);
        // The last place may have gone to this very key since the search that missed it.
        Segment segment = table.segmentOf(hash);
        if (roomInNanos == 0 || segment.find(hash) >= 0 || segment.isFrozen()) {
            return Outcome.AGAIN;
        }
        if (verdict == null) {
            return Outcome.of(capacity.overflow(reading));
        }
        decideAsNew(verdict);
        verdict.settle(capacity.overflow(permits, verdict.decision(), reading, reading + roomInNanos));
        return Outcome.REFUSED;
    }

    private int decideAsNew(Verdict verdict) {
        rule.account(Slot.EMPTY, 0).judge(0, verdict.begin(0));
        return Outcome.of(verdict.allowed());
    }

    /**
     * Takes the steps of single calls, each for many keys at once: their cache misses overlap, and keys whose words were
     * all read before one clock reading can all take effect at that instant, in order.
     */
    @Override
    int admitAll(long[] keys, boolean[] allowed) {
        int size = Math.min(BATCH, keys.length);
        long[] hashes = new long[size];
        Segment[] segments = new Segment[size];
        int[] slots = new int[size];
        long[] words = new long[size];
        int count = 0;
        for (int from = 0; from < keys.length; from += size) {
            size = Math.min(size, keys.length - from);
            for (int i = 0; i < size; i++) {
                hashes[i] = table.hash(keys[from + i]);
                segments[i] = table.segmentOf(hashes[i]);
            }
            // A loop of its own: the fewer instructions between the misses, the more of them overlap.
            for (int i = 0; i < size; i++) {
                segments[i].prefetch(hashes[i]);
            }
            for (int i = 0; i < size; i++) {
                Segment segment = table.segmentOf(hashes[i]);
                int slot = segment.find(hashes[i]);
                // Under maxKeys new keys get their places strictly in order, so each is left to a call of its own.
                slot = slot >= 0 || capacity.bounded ? slot : claim(segment, hashes[i], ~slot);
                segments[i] = segment;
                slots[i] = slot;
                words[i] = slot < 0 ? Slot.DEAD : segment.state(slot);
            }
            long reading = 0;
            boolean fresh = false;
            for (int i = 0; i < size; i++) {
                int outcome = Outcome.AGAIN;
                if (Slot.isValue(words[i])) {
                    reading = fresh ? reading : clock.getAsLong();
                    outcome = decideWord(segments[i], slots[i], words[i], reading, false, 1, null);
                }
                boolean decided = outcome <= Outcome.ALLOWED;
                // A key that moved to a ring took effect at a later reading, which the next may not precede.
                fresh = decided && Slot.isValue(segments[i].state(slots[i]));
                allowed[from + i] = decided ? outcome == Outcome.ALLOWED : decideHash(hashes[i], 1, null);
                count += allowed[from + i] ? 1 : 0;
            }
        }
        return count;
    }

    @Override
    public void reset(long key) {
        long hash = table.hash(key);
        while (true) {
            Segment segment = table.segmentOf(hash);
            int slot = segment.find(hash);
            long state = slot < 0 ? Slot.DEAD : segment.state(slot);
            if (segment.isFrozen()) {
                table.rebuild(segment);
            } else if (slot < 0 || (state != Slot.DEAD && table.kill(segment, slot, state))) {
                return;
            }
        }
    }

    @Override
    public long trackedKeys() {
        return table.trackedKeys();
    }

    @Override
    public void evictExpired() {
        eviction.sweepAll();
    }
}

package io.slidelog.internal.table;

import static io.slidelog.internal.table.Outcome.MOVED;
import static io.slidelog.internal.table.Outcome.STALE;
import static io.slidelog.internal.table.Outcome.ifWon;

import io.slidelog.Decision;
import io.slidelog.internal.rule.Gauge;
import io.slidelog.internal.rule.LimitSet;
import io.slidelog.internal.rule.Nanos;
import io.slidelog.internal.rule.Operation;
import io.slidelog.internal.store.LogBudget;
import io.slidelog.internal.store.Plans;
import io.slidelog.internal.store.Receipt;
import io.slidelog.internal.store.StoreSettings;
import org.jspecify.annotations.Nullable;

/**
 * The slots of the exact sliding log. A key keeps its charges in the cheapest form that can answer what it is asked.
 *
 * <p>The {@link LogWords word} and the {@link Journal} cost one cache miss, and give only the answers that they can
 * prove. For anything else the word is sealed, which changes nothing that the key has spent, and {@link Rings} takes
 * over. The ring answers everything, and the key stays there until it expires.
 */
final class LogStates extends Rings implements LogBudget.Spender {
    private final LogWords words;
    private final Journal journal;

    LogStates(LogWords words, StoreSettings settings, Tuning tuning) {
        super(settings, tuning, words.horizonNanos);
        this.words = words;
        journal = new Journal(clock, settings.windows()[0], tuning, budget);
        budget.count(this);
    }

    @Override
    Decision decideWord(
            Segment segment,
            int slot,
            long word,
            LimitSet limits,
            Operation operation,
            int permits,
            @Nullable Receipt receipt) {
        long reading = clock.read();
        Generation generation = journal.current();
        long now = timeAt(reading);
        if (!plans.isCurrent(limits) || !isWithinHorizon(segment, now)) {
            return STALE;
        }
        if (isVoid(operation, receipt, Receipt.NO_IDENTITY, limits, now)) {
            return Gauge.NO;
        }
        if (Slot.isJournaled(word)) {
            return fitsJournal(limits, operation)
                    ? tryInJournal(segment, slot, word, generation, now, limits)
                    : seal(segment, slot, word);
        }
        if (word == Slot.EMPTY || words.time(segment, word) - limits.retention.cutoff(now) <= 0) {
            return decideAsNew(segment, slot, word, now, limits, operation, permits, receipt);
        }
        now = Nanos.later(now, words.time(segment, word));
        Decision decision = words.judge(segment, word, limits, now, now - reading, operation, permits);
        if (!decision.allowed() && !mustFence(operation, decision, limits.uneven)) {
            return ifWon(segment.holds(slot, word), decision);
        }
        return fitsJournal(limits, operation) && words.permits(segment, word) == 1
                ? beginJournal(segment, slot, word, generation, now)
                : seal(segment, slot, word);
    }

    /** Decides on a word that is empty or has expired. */
    private Decision decideAsNew(
            Segment segment,
            int slot,
            long word,
            long now,
            LimitSet limits,
            Operation operation,
            int permits,
            @Nullable Receipt receipt) {
        Decision decision = limits.asNewKey(operation, permits);
        if (!limits.canCharge(operation, permits)) {
            return ifWon(killExpired(segment, slot, word, now), decision);
        }
        if (!words.fits(permits)) {
            segment.replaceState(slot, word, Slot.SEALED | words.of(segment, now, 0));
            return MOVED;
        }
        if (receipt == null || operation != Operation.HOLD) {
            return ifWon(segment.replaceState(slot, word, words.of(segment, now, permits)), decision);
        }
        boolean won = segment.replaceState(slot, word, Slot.SEALED | words.of(segment, now, permits));
        if (won) {
            // A slot is sealed only once, which gives the charge an identity.
            receipt.charged(segment.identity(slot), now);
        }
        return ifWon(won, decision);
    }

    /** The journal's generations keep their length, so it takes no more charges while the window is longer. */
    private static boolean fitsJournal(LimitSet limits, Operation operation) {
        return operation == Operation.TRY && !limits.retention.lengthened();
    }

    /** Makes a second charge, which is allowed, on a key whose first is in its word. */
    private Decision beginJournal(Segment segment, int slot, long word, @Nullable Generation generation, long now) {
        if (!journal.serves(segment)) {
            return seal(segment, slot, word);
        }
        if (generation == null || !journal.covers(generation, now)) {
            journal.turn(generation, now);
            return MOVED;
        }
        return commit(segment, slot, word, journal.begin(generation, segment, words.time(segment, word), now));
    }

    private Decision tryInJournal(
            Segment segment, int slot, long word, @Nullable Generation generation, long now, LimitSet limits) {
        if (generation == null || !journal.covers(generation, now)) {
            journal.turn(generation, now);
            return MOVED;
        }
        int count = Journal.countIn(generation, segment, word);
        int before = Journal.countBefore(generation, segment, word);
        if (count + before == 0) {
            return decideAsNew(segment, slot, word, now, limits, Operation.TRY, 1, null);
        }
        return count + before < limits.mostPermits
                ? commit(segment, slot, word, journal.append(generation, segment, count, before, word, now))
                : seal(segment, slot, word);
    }

    private Decision commit(Segment segment, int slot, long word, long next) {
        return next == Journal.NO_ROOM
                ? seal(segment, slot, word)
                : ifWon(segment.replaceState(slot, word, next), Gauge.YES);
    }

    private Decision seal(Segment segment, int slot, long word) {
        if (segment.replaceState(slot, word, Slot.SEALED | word) && Slot.isJournaled(word)) {
            journal.abandon(word);
        }
        return MOVED;
    }

    @Override
    void forgotten(Segment segment, int slot, long state) {
        super.forgotten(segment, slot, state);
        if (Slot.isOpen(state) && Slot.isJournaled(state)) {
            journal.abandon(state);
        }
    }

    @Override
    Log toLog(Segment segment, int slot, long state) {
        long identity = segment.identity(slot);
        LimitSet limits = plans.get(Plans.DEFAULT);
        if (!Slot.isJournaled(state)) {
            long word = state & Slot.VALUE;
            return edits.first(identity, limits, words.permits(segment, word), words.time(segment, word));
        }
        long[] times = journal.times(segment, state);
        if (times.length == 0) {
            return edits.first(identity, limits, 0, limits.retention.cutoff(clock.floor()));
        }
        return withinBudget(edits.first(identity, limits, 1, times), limits, times[times.length - 1]);
    }

    @Override
    public long logBytes() {
        return objectBytes.sum() + journal.bytes();
    }

    @Override
    long longestLifeNanos() {
        return plans.retention().nanos();
    }

    @Override
    long shortestLifeNanos() {
        return plans.retention().nanos();
    }

    @Override
    Segment newSegment(long prefix, int depth, long[] slots, long now) {
        return new Segment(prefix, depth, slots, now, journal.oldestGeneration());
    }

    @Override
    long lastExpired(Segment segment, long now) {
        return words.lastBy(segment, plans.retention().cutoff(now));
    }

    @Override
    long expiry(Segment segment, long word, long now) {
        return Slot.isJournaled(word)
                ? journal.expiry(segment, word, plans.retention(), now)
                : plans.retention().expiry(words.time(segment, word));
    }

    @Override
    long ageing(Segment from, Segment to) {
        return words.ageing(to.base - from.base);
    }

    @Override
    long moveJournaled(Segment from, Segment to, long word) {
        return Journal.move(from, to, word);
    }

    @Override
    void sweep(long now) {
        journal.dropUpTo(plans.retention().cutoff(now));
    }
}

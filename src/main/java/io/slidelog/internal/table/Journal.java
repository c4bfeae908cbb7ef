package io.slidelog.internal.table;

import io.slidelog.internal.FlooredClock;
import io.slidelog.internal.Handles;
import io.slidelog.internal.rule.Nanos;
import io.slidelog.internal.rule.Retention;
import io.slidelog.internal.store.LogBudget;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The charges of keys that are far below their limit. It is written on every such charge, and hardly ever read.
 *
 * <p>To allow a {@code tryAcquire}, it is enough to know that the key has spent less than its limit. Time is cut into {@link
 * Generation generations} of one window each, and a key's word counts its charges in the current generation and in the
 * one before. Their sum is at least what the window holds. The time of each charge must still be kept, in case the key
 * gets near its limit, so it is appended to the generation with a link to the key's previous entry. The CAS that raises
 * the count also points the word at the new entry. An entry whose CAS was lost is simply never pointed at.
 *
 * <pre>
 * word = JOURNALED | generation since the segment's (19 bits) | count in it (7) | count before it (7) | link (28)
 * link = whether the entry's generation is odd (1 bit) | position in it (27)
 * </pre>
 *
 * <p>Every entry is one permit. The generation and its count only rise, so no word recurs, and the counts bound a walk
 * along the links at 254 entries. Nothing is reused: a generation is left to the collector once all of it has expired.
 */
final class Journal {
    /** From {@link #append}: the charge cannot go here, so the key needs a ring. */
    static final long NO_ROOM = -1;

    private static final VarHandle CURRENT = Handles.of(MethodHandles.lookup(), "current", Generation.class);
    private static final int MOST_PER_GENERATION = 127;
    private static final int BEFORE_SHIFT = Generation.LINK_BITS;
    private static final int COUNT_SHIFT = BEFORE_SHIFT + 7;
    private static final int GENERATION_SHIFT = COUNT_SHIFT + 7;
    private static final long MOST_GENERATIONS = Slot.VALUE >> GENERATION_SHIFT;

    /** About three days. Two generations' times must fit one ring. */
    private static final long LONGEST_WINDOW_NANOS = 1L << 48;

    private final FlooredClock clock;
    private final long windowNanos;
    private final long lagNanos;
    private final int slabBits;
    private final int fromSlots;
    private final LogBudget budget;
    private volatile @Nullable Generation current;

    Journal(FlooredClock clock, long windowNanos, Tuning tuning, LogBudget budget) {
        this.budget = budget;
        this.clock = clock;
        this.windowNanos = windowNanos;
        lagNanos = tuning.floorLagNanos();
        slabBits = tuning.slabBits();
        fromSlots = windowNanos <= LONGEST_WINDOW_NANOS ? tuning.journalFromSlots() : Integer.MAX_VALUE;
    }

    /** Read this before the clock's floor, which is then no earlier than the generation's start. */
    @Nullable
    Generation current() {
        return current;
    }

    /** Whether a key of this segment may begin to use the journal. */
    boolean serves(Segment segment) {
        return segment.slots() >= fromSlots;
    }

    /** Notes that no key needs a word's entries any more. */
    void abandon(long word) {
        Generation generation = current;
        if (generation != null) {
            generation.abandoned.addAndGet(count(word) + before(word));
        }
    }

    /** Whether charges made at {@code now} belong to this generation. */
    boolean covers(Generation generation, long now) {
        return now - generation.start < windowNanos;
    }

    /** Begins the generation that covers {@code now}, unless another thread has replaced {@code ended}. */
    void turn(@Nullable Generation ended, long now) {
        clock.raiseTo(now);
        long start = ended == null ? clock.origin() : ended.start + windowNanos;
        boolean follows = now - start < windowNanos;
        // After a silent generation the number skips one, so that every word's counts are seen to have expired.
        long number = ended == null ? 1 : ended.number + (follows ? 1 : 2);
        Generation next = new Generation(number, follows ? start : now, follows ? ended : null, slabBits, budget);
        if (CURRENT.compareAndSet(this, ended, next) && ended != null) {
            ended.previous = null;
        }
    }

    /** The oldest generation that a live word can be in. */
    long oldestGeneration() {
        Generation generation = current;
        return generation == null ? 0 : generation.number - 1;
    }

    /** A key's charges in the current generation. */
    static int countIn(Generation generation, Segment segment, long word) {
        return generationOf(segment, word) == generation.number ? count(word) : 0;
    }

    /** A key's charges in the generation before. Some of them may have left the window. */
    static int countBefore(Generation generation, Segment segment, long word) {
        long age = generation.number - generationOf(segment, word);
        return age == 0 ? before(word) : age == 1 ? count(word) : 0;
    }

    /** Writes an entry for a charge at {@code now}, and returns the word that would make it the key's newest. */
    long append(Generation generation, Segment segment, int count, int before, long previousWord, long now) {
        long sinceBase = generation.number - segment.baseGeneration;
        if (count == MOST_PER_GENERATION || sinceBase > MOST_GENERATIONS || !generation.admits(now, lagNanos)) {
            return NO_ROOM;
        }
        int link = generation.append(now, link(previousWord));
        return link < 0
                ? NO_ROOM
                : Slot.JOURNALED
                        | sinceBase << GENERATION_SHIFT
                        | (count + 1L) << COUNT_SHIFT
                        | (long) before << BEFORE_SHIFT
                        | link;
    }

    /** The same for a key whose one charge so far, made at {@code first}, was in its word. A reset frees a ring
     * and no entry, so a generation that is mostly waste takes no new keys. */
    long begin(Generation generation, Segment segment, long first, long now) {
        int link = generation.isMostlyAbandoned() ? -1 : generation.append(first, 0);
        int before = first - generation.start < 0 ? 1 : 0;
        return link < 0 ? NO_ROOM : append(generation, segment, 1 - before, before, link, now);
    }

    /**
     * The times of a key's charges, oldest first. Entries that are gone had expired before the floor. If the clock has
     * stepped back, an entry takes the time of the one before it, since a key's time never goes back.
     */
    long[] times(Segment segment, long word) {
        long[] times = new long[count(word) + before(word)];
        long number = generationOf(segment, word);
        int oldest = times.length;
        for (int link = link(word); oldest > 0; ) {
            Generation generation = find(Generation.isIn(link, number) ? number : number - 1);
            long[] slab = generation == null ? null : generation.slabOf(link);
            if (slab == null) {
                break;
            }
            times[--oldest] = Generation.timeAt(slab, link);
            link = Generation.linkAt(slab, link);
        }
        long[] found = new long[times.length - oldest];
        for (int i = 0; i < found.length; i++) {
            found[i] = i == 0 ? times[oldest] : Nanos.later(times[oldest + i], found[i - 1]);
        }
        return found;
    }

    /** When a key's newest charge expires. If that is after {@code now}, it may be any time between the two. */
    long expiry(Segment segment, long word, Retention retention, long now) {
        Generation generation = find(generationOf(segment, word));
        if (generation != null && retention.expiry(generation.start) - now > 0) {
            return retention.expiry(generation.start);
        }
        long[] slab = generation == null ? null : generation.slabOf(link(word));
        if (slab == null) {
            return now;
        }
        long last = Generation.timeAt(slab, link(word));
        if (retention.expiry(last) - now > 0 || retention.expiry(last + lagNanos) - now <= 0) {
            return retention.expiry(last);
        }
        // If the clock has stepped back, an earlier entry may be later than the last, by as much as the floor lags.
        long[] times = times(segment, word);
        return times.length == 0 ? now : retention.expiry(times[times.length - 1]);
    }

    /** Moves a word to another segment, or returns {@link Slot#EMPTY} if its generation is long gone. */
    static long move(Segment from, Segment to, long word) {
        boolean gone = generationOf(from, word) < to.baseGeneration;
        return gone ? Slot.EMPTY : word - ((to.baseGeneration - from.baseGeneration) << GENERATION_SHIFT);
    }

    /** Frees the generations whose charges were all made by {@code cutoff}. */
    void dropUpTo(long cutoff) {
        for (Generation generation = current; generation != null; generation = generation.previous) {
            generation.dropIfAllBy(cutoff, lagNanos);
        }
    }

    long bytes() {
        long bytes = 0;
        for (Generation generation = current; generation != null; generation = generation.previous) {
            bytes += generation.bytes();
        }
        return bytes;
    }

    private @Nullable Generation find(long number) {
        Generation generation = current;
        while (generation != null && generation.number != number) {
            generation = generation.previous;
        }
        return generation;
    }

    private static long generationOf(Segment segment, long word) {
        return segment.baseGeneration + ((word & Slot.VALUE) >> GENERATION_SHIFT);
    }

    private static int count(long word) {
        return (int) (word >> COUNT_SHIFT) & MOST_PER_GENERATION;
    }

    private static int before(long word) {
        return (int) (word >> BEFORE_SHIFT) & MOST_PER_GENERATION;
    }

    private static int link(long word) {
        return (int) word & ((1 << Generation.LINK_BITS) - 1);
    }
}

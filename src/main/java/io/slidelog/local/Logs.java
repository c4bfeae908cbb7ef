package io.slidelog.local;

import org.jspecify.annotations.Nullable;

/**
 * The life of the logs that sealed slots point to, each a {@link Ring} or a {@link Box}.
 *
 * <pre>
 * none ──open──▶ open ──close──▶ closed ──reopen (a copy of a fitting size)──▶ open
 *   └───────────── expired ─────────┴──▶ RETIRED, after which the slot dies
 * </pre>
 *
 * <p>These steps charge nothing, {@link #openCharged} aside, so any thread may take them for another, and a step that is
 * lost to a rebuild loses no permit.
 */
final class Logs {
    /** Stands in for the log of a key that has been evicted. Final. */
    static final Object RETIRED = new Object();

    private static final int GROWTH = 4;

    /** A ring shrinks once it is this many times its use, and two steps of growth past the first size. */
    private static final int SLACK = GROWTH * GROWTH;

    private final Rule rule;
    private final Windows windows;
    private final int firstRing;
    private final long windowNanos;
    private final long limit;

    Logs(Rule rule, Windows windows, Tuning tuning) {
        this.rule = rule;
        this.windows = windows;
        firstRing = tuning.firstRing();
        windowNanos = windows.nanos[0];
        limit = windows.permits[0];
    }

    /** Gives a sealed slot its first log if it has none, and returns its log. */
    @Nullable
    Object open(Segment segment, int slot, long state) {
        if (segment.log(slot) == null) {
            long expiry = segment.base + (state & Slot.VALUE);
            long sealedAt = expiry - rule.shortestLifeNanos;
            Object first = (state & Slot.BLANK) == 0
                    ? Ring.of(capacityFor(1), sealedAt, sealedAt)
                    : new Box(new Box.Version(rule.account(0, sealedAt), sealedAt, expiry, false));
            segment.replaceLog(slot, null, first);
        }
        return segment.log(slot);
    }

    /**
     * For the thread that sealed a word and then read the clock: opens the ring with its permit in it, to spare two
     * tries. Whoever else decides on the slot, evicts it or copies it gives it a log first, so if this CAS wins, the
     * word has been the key's whole state since before the clock was read.
     */
    boolean openCharged(Segment segment, int slot, long state, long now) {
        long first = segment.base + (state & Slot.VALUE) - windowNanos;
        if ((state & Slot.BLANK) != 0 || windows.permits.length > 1 || segment.elapsed(now) >= (state & Slot.VALUE)) {
            return false;
        }
        return segment.replaceLog(slot, null, Ring.of(capacityFor(1), first, first, Nanos.later(now, first)));
    }

    /** The successor of a closed ring, with what is still live at {@code now}. */
    Object reopen(long[] closed, long now) {
        Ring.View view = Ring.View.of(closed);
        long base = Ring.base(closed);
        long seen = Nanos.later(now, base + Math.max(0, view.timeOf(1)));
        long[] times = new long[(int) view.countAfter(seen - base - windowNanos)];
        for (int i = 0; i < times.length; i++) {
            times[i] = base + view.timeOf(times.length - i);
        }
        if ((view.cell & Ring.WEIGHTED) == 0) {
            return Ring.of(capacityFor(times.length), seen, times);
        }
        long expiry = (times.length == 0 ? seen : times[times.length - 1]) + windowNanos;
        return new Box(new Box.Version(LogAccount.of(windows, times), seen, expiry, false));
    }

    /** Room for one more, unless the limit itself is reached. */
    private int capacityFor(int live) {
        long capacity = firstRing;
        while (capacity <= live) {
            capacity *= GROWTH;
        }
        return (int) Math.min(capacity, limit);
    }

    /**
     * Decides on a ring whose next cell, and the one before it, were read before the clock.
     *
     * @param time now, from the ring's base
     * @param verdict null for one permit and no detail, which allocates nothing
     */
    int decide(long[] ring, int at, long cell, long time, int permits, @Nullable Verdict verdict) {
        boolean oldestIsLive = Ring.time(cell) > time - windowNanos;
        boolean allowed;
        if (verdict == null) {
            allowed = !(oldestIsLive && Ring.capacity(ring) == limit) && fitsShorterWindows(ring, at, time);
        } else {
            windows.judge(new Ring.View(ring, at, cell), time, verdict);
            allowed = verdict.allowed();
        }
        if (!allowed || permits == AbstractLimiter.PEEK) {
            // An answer that shows room must fail any writer that read an earlier time and has yet to write.
            boolean showsRoom = verdict != null && verdict.hasRoom() && !oldestIsLive;
            boolean stands = showsRoom ? Ring.touch(ring, at, cell) : Ring.cell(ring, at) == cell;
            return stands ? Outcome.of(allowed) : Outcome.COLLIDED;
        }
        if (permits > 1 || oldestIsLive || time >= Rule.SPAN) {
            Ring.replace(ring, at, cell, cell | Ring.CLOSED | (permits > 1 ? Ring.WEIGHTED : 0));
            return Outcome.AGAIN;
        }
        return Ring.append(ring, at, cell, time) ? Outcome.ALLOWED : Outcome.COLLIDED;
    }

    private boolean fitsShorterWindows(long[] ring, int at, long time) {
        for (int i = 1; i < windows.permits.length; i++) {
            long permits = windows.permits[i];
            if (permits <= Ring.capacity(ring)
                    && Ring.time(Ring.cellBefore(ring, at, (int) permits)) > time - windows.nanos[i]) {
                return false;
            }
        }
        return true;
    }

    /** When a sealed slot becomes the same as a new key, from its segment's base; zero if it is retired. */
    long expiry(Segment segment, int slot, long state) {
        Object log = segment.log(slot);
        if (log instanceof long[] ring) {
            return expiry(Ring.View.of(ring)) - segment.base;
        }
        if (log instanceof Box box) {
            return box.read().expiry() - segment.base;
        }
        return log == null ? state & Slot.VALUE : 0;
    }

    /** An empty ring is kept for a window, so that eviction cannot keep taking it from the thread that opened it. */
    private long expiry(Ring.View view) {
        long newest = view.timeOf(1);
        return Ring.base(view.ring) + (newest <= Ring.UNUSED ? 0 : newest) + windowNanos;
    }

    /**
     * Retires a sealed slot's log if it has expired, and shrinks it if it is mostly unused.
     *
     * @param elapsed now, from the segment's base, as {@link Segment#elapsed} gives it; the floor must be raised to it
     * @return whether the log is retired
     */
    boolean retire(Segment segment, int slot, long state, long elapsed) {
        if ((state & Slot.VALUE) > elapsed && ((state & Slot.BLANK) == 0 || segment.log(slot) == null)) {
            // A log can only put off the expiry that its word was sealed with, but a blank word's is only a guess.
            return false;
        }
        long now = segment.base + elapsed;
        Object log = segment.log(slot);
        boolean expired;
        if (log instanceof long[] ring) {
            Ring.View view = Ring.View.of(ring);
            expired = expiry(view) - now <= 0;
            if (!(expired || isOversized(view, now)) || !view.close()) {
                return false;
            }
            if (!expired) {
                segment.replaceLog(slot, ring, reopen(ring, now));
            }
        } else if (log instanceof Box box) {
            expired = box.closeIfExpired(now);
        } else {
            expired = log == null;
        }
        if (expired) {
            segment.replaceLog(slot, log, RETIRED);
        }
        return segment.log(slot) == RETIRED;
    }

    private boolean isOversized(Ring.View view, long now) {
        int capacity = Ring.capacity(view.ring);
        return capacity > firstRing * SLACK
                && view.timeOf(capacity / SLACK) <= now - Ring.base(view.ring) - windowNanos
                && view.timeOf(1) > Ring.UNUSED;
    }
}

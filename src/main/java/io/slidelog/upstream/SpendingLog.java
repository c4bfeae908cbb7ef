package io.slidelog.upstream;

import io.slidelog.Limit;
import java.util.ArrayDeque;
import java.util.Iterator;

/**
 * What is spent of one limit. Not thread-safe.
 *
 * <p>The server counts a request at some instant between our sending it and its reply, and does not say which. So a
 * request holds its place from its permit until one whole window after its <em>reply</em>. The request that takes the
 * place over then arrives at least a window after it, whatever the latency of either, and no span of one window holds
 * more than the limit. That satisfies a sliding window, a fixed window of any phase, and a token bucket with that
 * burst. The price is one round trip per window.
 *
 * <p>Spending has three parts: requests in flight, which the scope counts; a log of those answered; and {@code
 * foreign}, by which the server's count exceeded ours when we last took its word. Past {@link #EXACT_BATCHES} entries,
 * neighbours in the log merge and expire with the later one, so it never has more than twice as many and one.
 */
final class SpendingLog {
    private static final int EXACT_BATCHES = 256;
    private static final long NEVER = Long.MAX_VALUE;

    final String name;
    final long nanos;
    private Limit limit;

    private final ArrayDeque<Batch> log = new ArrayDeque<>(2);
    private long logged;

    /** What has expired within the last window. A count that was slow to reach us may still include it. */
    private final ArrayDeque<Batch> expired = new ArrayDeque<>(1);

    private long foreign;
    private long foreignUntil;

    /** When the server said that some of the foreign spending would be back. */
    private long askAgainAt = NEVER;

    /** Whether a count of the server's has been taken. Later ones can only raise the foreign spending. */
    private boolean synced;

    SpendingLog(String name, Limit limit) {
        this.name = name;
        this.limit = limit;
        nanos = limit.window().toNanos();
    }

    Limit limit() {
        return limit;
    }

    /** Takes a new number of permits for the same window. */
    void resize(Limit limit) {
        this.limit = limit;
    }

    /** Starts from what another window has seen spent. */
    void inherit(SpendingLog other) {
        for (Batch batch : other.log) {
            add(batch.last, batch.count);
        }
        foreign = other.foreign;
        foreignUntil = other.foreignUntil - other.nanos + nanos;
    }

    void add(long at, long count) {
        Batch newest = log.peekLast();
        boolean merge = newest != null
                && (at == newest.last || (log.size() >= EXACT_BATCHES && at - newest.first <= nanos / EXACT_BATCHES));
        if (newest == null || !merge) {
            newest = new Batch(at);
            log.addLast(newest);
        }
        newest.last = at;
        newest.count += count;
        logged += count;
    }

    void expire(long now) {
        while (!log.isEmpty() && log.getFirst().last + nanos <= now) {
            logged -= log.getFirst().count;
            expired.addLast(log.removeFirst());
        }
        while (!expired.isEmpty() && expired.getFirst().last + 2 * nanos <= now) {
            expired.removeFirst();
        }
        if (foreignUntil <= now) {
            foreign = 0;
        }
    }

    /** The places that are free; below zero after a limit has shrunk. */
    long room(int inFlight) {
        return limit.permits() - logged - foreign - inFlight;
    }

    /** The earliest time at which there can be room, or reason to ask the server whether there is. */
    long readyAt(long now, int inFlight) {
        long needed = 1 - room(inFlight);
        if (needed <= 0) {
            return now;
        }
        long ready = loggedExpiry(needed, now);
        if (foreign > 0) {
            ready = Math.min(ready, Math.max(foreignUntil, loggedExpiry(needed - foreign, now)));
            ready = Math.min(ready, askAgainAt);
        }
        return ready;
    }

    /** When so many of our own requests will have expired, if all in flight were answered now. */
    private long loggedExpiry(long count, long now) {
        if (count <= 0) {
            return now;
        }
        long gone = 0;
        for (Batch batch : log) {
            gone += batch.count;
            if (gone >= count) {
                return batch.last + nanos;
            }
        }
        return now + nanos;
    }

    /** When nothing will be spent any more. */
    long emptyAt() {
        return Math.max(log.isEmpty() ? 0 : log.getLast().last + nanos, foreign > 0 ? foreignUntil : 0);
    }

    /**
     * Takes the server's count if it shows more spent than we know of, and returns whether that is news since an earlier
     * count. Our own requests stay charged even if it is lower.
     *
     * @param sentAt when the request that brought the count was let out
     */
    boolean sync(Allowance count, long sentAt, long now, int inFlight) {
        boolean first = !synced;
        synced = true;
        if (first) {
            foreign = 0;
        }
        long excess = first ? count.spent() - logged - inFlight : excess(count, sentAt, now, inFlight);
        boolean more = excess > foreign;
        if (more) {
            foreign = excess;
            foreignUntil = now + nanos;
        }
        if (first || more) {
            askAgainAt = count.resetNanos > 0 ? now + count.resetNanos : NEVER;
        }
        return more && !first;
    }

    /** How much of a count cannot be ours. Of a reply that took longer than a window, we cannot tell. */
    long excess(Allowance count, long sentAt, long now, int inFlight) {
        long excess = now - sentAt > nanos ? 0 : count.spent() - logged - inFlight;
        for (Iterator<Batch> newestFirst = expired.descendingIterator(); excess > 0 && newestFirst.hasNext(); ) {
            Batch batch = newestFirst.next();
            if (batch.last + nanos <= sentAt) {
                break;
            }
            excess -= batch.count;
        }
        return excess;
    }

    /** Takes the next count that the server gives. */
    void distrust() {
        synced = false;
    }

    boolean synced() {
        return synced;
    }

    /** The server will have room again at {@code time}: if others have filled this window, that is when they leave. */
    void reopenAt(long time, int inFlight) {
        if (room(inFlight) <= 0) {
            foreignUntil = Math.min(foreignUntil, time);
        }
    }

    /** Forgets the foreign spending if it blocks us and some of it is back. Only the server can say how much. */
    boolean dropStaleForeign(long now) {
        if (foreign == 0 || askAgainAt > now || room(0) > 0) {
            return false;
        }
        foreign = 0;
        synced = false;
        return true;
    }

    private static final class Batch {
        final long first;
        long last;
        long count;

        Batch(long first) {
            this.first = first;
        }
    }
}

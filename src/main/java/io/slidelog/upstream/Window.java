package io.slidelog.upstream;

import io.slidelog.Limit;
import io.slidelog.upstream.Announcement.Policy;
import io.slidelog.upstream.Announcement.Usage;
import java.util.ArrayDeque;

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
final class Window {
    private static final int EXACT_BATCHES = 256;
    private static final long NEVER = Long.MAX_VALUE;

    final String name;
    final long nanos;
    private Limit limit;

    private final ArrayDeque<Batch> log = new ArrayDeque<>(2);
    private long logged;

    private long foreign;
    private long foreignUntil;

    /** When the server said that some of the foreign spending would be back. */
    private long askAgainAt = NEVER;

    /** Whether the server's count has been taken, so that from now on we trust our own. */
    private boolean synced;

    /** The serial of the last permit, and our own count, at the time when the server's was taken. */
    private long lastWitness;

    private long ownAtSync;

    Window(Policy policy) {
        name = policy.name();
        limit = policy.limit();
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
    void inherit(Window other) {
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
            logged -= log.removeFirst().count;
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
        long expired = 0;
        for (Batch batch : log) {
            expired += batch.count;
            if (expired >= count) {
                return batch.last + nanos;
            }
        }
        return now + nanos;
    }

    /**
     * Takes the server's count if that is still to do. Our own requests stay charged even if it is lower.
     *
     * <p>The first count may leave out requests that were in flight beside it, and so hide as much foreign spending.
     * Their counts can therefore still raise it. Those of later requests are ignored.
     */
    void sync(Usage usage, long serial, long lastIssued, long now, int inFlight) {
        if (!synced) {
            synced = true;
            lastWitness = lastIssued;
            ownAtSync = logged + inFlight;
            foreign = 0;
            askAgainAt = usage.resetNanos() > 0 ? now + usage.resetNanos() : NEVER;
        }
        long excess = usage.spentOf(limit) - ownAtSync;
        if (serial <= lastWitness && excess > foreign) {
            foreign = excess;
            foreignUntil = now + nanos;
        }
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

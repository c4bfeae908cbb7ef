package io.slidelog.internal.table;

import io.slidelog.internal.rule.LimitSet;
import org.jspecify.annotations.Nullable;

/**
 * Builds a key's first {@link Log}, and the successor of one whose ring is closed. This is how a log changes in any way
 * that one CAS on a cell cannot make. Each edit copies at most two rings, whatever the limit, and drops what has expired
 * or was cancelled. The newest entry is always kept, even with no permits, because it says what time it is for the key.
 */
final class LogEdits {
    /** A new ring's totals have room to grow this many bits. */
    private static final int SPARE_TOTAL_BITS = 3;

    /** A thinned log cuts a window into at least this many stretches, and fewer than twice as many. */
    private static final int STRETCHES = 4;

    private final int mostEntries;

    LogEdits(Tuning tuning) {
        mostEntries = tuning.ringEntries();
    }

    /** A log of charges that each have these permits, oldest first. */
    Log first(long identity, LimitSet limits, long permits, long... times) {
        int room = Math.max(times.length, sizeFor(times.length, limits));
        int totalBits = totalBits(Math.max(1, permits) * times.length, times[times.length - 1] - times[0] + 1);
        long[] ring = Ring.empty(room, times[0], totalBits, identity, Ring.ownerFor(limits.fingerprint));
        for (int i = 0; i < times.length; i++) {
            Ring.fill(ring, i, times[i], permits, false);
        }
        return filled(ring, times.length, null);
    }

    /** The log with one more charge, in a ring that has this owner. */
    Log charged(Log log, LimitSet limits, long owner, long now, int permits, boolean held) {
        long cutoff = limits.retention.cutoff(now);
        Archive archive = Archive.after(log.archive, cutoff);
        int live = Ring.entriesAfter(log.ring, log.view, cutoff, 0);
        int kept = uncancelled(log, live);
        long total = Ring.permitsIn(log.ring, log.view, live) + permits;
        long oldest = live == 0 ? now : Ring.time(log.ring, log.view, live);
        int room = sizeFor(kept + 1, limits);
        boolean outgrown = live >= mostEntries && 4 * kept > 3 * mostEntries;
        // A bit to spare for both the time and the total, so that the new ring lasts.
        if (outgrown || bits(now - oldest + 1) + bits(total) + 2 > Ring.PAYLOAD_BITS) {
            archive = Archive.add(archive, log.ring, log.view);
            room = outgrown ? mostEntries : sizeFor(1, limits);
            total = (long) permits * room;
            oldest = now;
            live = 0;
        }
        long[] ring =
                Ring.empty(room, oldest, totalBits(total, 2 * (now - oldest + 1)), Ring.identity(log.ring), owner);
        int at = transfer(log, live, ring, now, 0, false);
        Ring.fill(ring, at, now, permits, held);
        return filled(ring, at + 1, archive);
    }

    /**
     * The log with {@code permits} fewer at {@code time}, and without what had expired by then. With none fewer, it is the
     * same log in an open ring that fits.
     */
    Log refunded(Log log, LimitSet limits, long time, int permits) {
        long cutoff = limits.retention.cutoff(time);
        Archive archive = Archive.after(log.archive, cutoff);
        if (archive != null && permits > 0 && time - archive.newest() <= 0) {
            long inRing = Ring.permitsAfter(log.ring, log.view, time - 1) - Ring.permitsAfter(log.ring, log.view, time);
            archive = permits > inRing ? archive.refund(time, permits - inRing) : archive;
        }
        int live = Math.max(1, Ring.entriesAfter(log.ring, log.view, cutoff, 0));
        return copy(log, live, sizeFor(Math.min(live, uncancelled(log, live) + 1), limits), time, permits, archive);
    }

    /** A log whose ring has room for so many entries, and the newest {@code entries} of another, less a refund. */
    static Log copy(Log log, int entries, int room, long time, long refund, @Nullable Archive archive) {
        long[] ring = emptyFor(log, entries, room);
        return filled(ring, transfer(log, entries, ring, time, refund, true), archive);
    }

    /**
     * The log in few entries. Time is cut into stretches, and the charges of one stretch are all moved to the latest of
     * them. A permit then counts for longer, so no request passes that the exact log would refuse.
     */
    Log thinned(Log log, LimitSet limits, long now) {
        int live = Math.max(1, Ring.entriesAfter(log.ring, log.view, limits.retention.cutoff(now), 0));
        long[] ring = emptyFor(log, live, live);
        int at = 0;
        long permits = 0;
        for (int n = live; n > 0; n--) {
            long time = Ring.time(log.ring, log.view, n);
            permits += Ring.permitsOf(log.ring, log.view, n);
            if (n == 1 || !isOneStretch(time, Ring.time(log.ring, log.view, n - 1), limits, now)) {
                Ring.fill(ring, at++, time, permits, false);
                permits = 0;
            }
        }
        return refunded(filled(ring, at, log.archive), limits, now, 0);
    }

    /**
     * A stretch is a part of the shortest window that still counts the newer charge, and never reaches past that window's
     * start. Its length is a power of two, so stretches nest, and to thin a log again and again moves no charge further.
     */
    private static boolean isOneStretch(long older, long newer, LimitSet limits, long now) {
        long nanos = limits.retention.nanos();
        for (int window = 0; window < limits.count() && now - newer < limits.nanos(window); window++) {
            nanos = limits.nanos(window);
        }
        return now - older < nanos && ((older ^ newer) & -Long.highestOneBit(nanos / STRETCHES | 1)) == 0;
    }

    /** A ring that can take the newest {@code entries} of a log. */
    private static long[] emptyFor(Log log, int entries, int room) {
        long oldest = Ring.time(log.ring, log.view, entries);
        long spanNanos = Ring.time(log.ring, log.view, 1) - oldest + 1;
        int totalBits = totalBits(Ring.permitsIn(log.ring, log.view, entries), spanNanos);
        return Ring.empty(room, oldest, totalBits, Ring.identity(log.ring), Ring.owner(log.ring));
    }

    private static Log filled(long[] ring, int entries, @Nullable Archive archive) {
        return new Log(ring, Ring.viewOf(ring, entries, entries, entries), archive);
    }

    private static int uncancelled(Log log, int entries) {
        int count = 0;
        for (int n = 1; n <= entries; n++) {
            count += Ring.permitsOf(log.ring, log.view, n) > 0 ? 1 : 0;
        }
        return count;
    }

    /** Returns how many entries it has written. */
    private static int transfer(Log log, int entries, long[] to, long refundTime, long refund, boolean keepsNewest) {
        long owed = refund;
        int at = 0;
        for (int n = entries; n > 0; n--) {
            long time = Ring.time(log.ring, log.view, n);
            long permits = Ring.permitsOf(log.ring, log.view, n);
            long back = time == refundTime ? Math.min(owed, permits) : 0;
            owed -= back;
            if (permits > back || (keepsNewest && n == 1)) {
                Ring.fill(to, at++, time, permits - back, false);
            }
        }
        return at;
    }

    /** Half as many again as there are, so that memory follows use, but no more than the key is likely to need. */
    private int sizeFor(int entries, LimitSet limits) {
        long roomy = Math.min(mostEntries, entries + Math.max(4L, entries / 2));
        return (int) Math.max(entries, entries <= limits.permits(0) ? Math.min(roomy, limits.permits(0)) : roomy);
    }

    private static int totalBits(long total, long spanNanos) {
        return Math.min(bits(total) + SPARE_TOTAL_BITS, Ring.PAYLOAD_BITS - bits(spanNanos));
    }

    private static int bits(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }
}

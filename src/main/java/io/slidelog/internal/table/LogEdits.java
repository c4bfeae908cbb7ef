package io.slidelog.internal.table;

import org.jspecify.annotations.Nullable;

/**
 * Builds the successor of a {@link KeyLog log} whose ring is closed. This is how a log changes in any way that one CAS
 * on a cell cannot make. Each edit copies at most two rings, whatever the limit, and drops what was charged by {@code
 * cutoff}. The newest entry is always kept, even with no permits, because it says what time it is for the key.
 */
final class LogEdits {
    /** A new ring's totals have room to grow this many bits. */
    private static final int SPARE_TOTAL_BITS = 3;

    private final int mostEntries;

    LogEdits(Tuning tuning) {
        mostEntries = tuning.ringEntries();
    }

    /** A ring of charges that each have these permits, oldest first. */
    static long[] ringOf(long permits, long... times) {
        long[] ring = Ring.empty(times.length, times[0], bits(permits * times.length));
        for (long time : times) {
            Ring.fill(ring, time, permits);
        }
        return ring;
    }

    /**
     * The log with one more charge.
     *
     * @param limit how many entries the key is likely to need at most
     */
    Object charged(Object log, long view, long cutoff, long now, int permits, long limit, @Nullable Object identity) {
        long[] ring = KeyLog.ring(log);
        Archive archive = Archive.after(KeyLog.archive(log), cutoff);
        int live = Ring.entriesAfter(ring, view, cutoff);
        long total = Ring.permitsIn(ring, view, live) + permits;
        long oldest = live == 0 ? now : Ring.time(ring, view, live);
        int room = sizeFor(live + 1, limit);
        // A bit to spare for both the time and the total, so that the new ring lasts.
        if (live >= mostEntries || bits(now - oldest + 1) + bits(total) + 2 > Ring.PAYLOAD_BITS) {
            archive = Archive.add(archive, ring, view);
            room = live >= mostEntries ? mostEntries : sizeFor(1, limit);
            total = (long) permits * room;
            oldest = now;
            live = 0;
        }
        long[] next = Ring.empty(room, oldest, totalBits(total, 2 * (now - oldest + 1)));
        transfer(ring, view, live, next, now, 0, false);
        Ring.fill(next, now, permits);
        return KeyLog.of(next, archive, identity);
    }

    /** The log with {@code permits} fewer at {@code time}. With none, it is the same log in an open ring that fits. */
    Object refunded(Object log, long view, long cutoff, long time, int permits, long limit) {
        long[] ring = KeyLog.ring(log);
        Archive archive = Archive.after(KeyLog.archive(log), cutoff);
        // Most refunds leave some of one entry, and then the ring keeps its shape.
        int n = permits == 0 ? 0 : Ring.entriesAfter(ring, Ring.withLive(view, 1), time - 1);
        if (n > 0
                && Ring.time(ring, view, n) == time
                && Ring.permitsIn(ring, view, n) - Ring.permitsIn(ring, view, n - 1) > permits) {
            return KeyLog.of(Ring.withFewer(ring, view, n, permits), archive, KeyLog.identity(log));
        }
        if (archive != null && permits > 0 && time - archive.newest() <= 0) {
            long inRing = Ring.permitsAfter(ring, view, time - 1) - Ring.permitsAfter(ring, view, time);
            archive = permits > inRing ? archive.refund(time, permits - inRing) : archive;
        }
        int live = Math.max(1, Ring.entriesAfter(ring, view, cutoff));
        long[] next = copy(ring, view, live, sizeFor(live, limit), time, permits);
        return KeyLog.of(next, archive, KeyLog.identity(log));
    }

    /** A ring for {@code room} entries that has the newest {@code entries} of another, less a refund at {@code time}. */
    static long[] copy(long[] ring, long view, int entries, int room, long time, long refund) {
        long oldest = Ring.time(ring, view, entries);
        long spanNanos = Ring.time(ring, view, 1) - oldest + 1;
        long[] copy = Ring.empty(room, oldest, totalBits(Ring.permitsIn(ring, view, entries), spanNanos));
        transfer(ring, view, entries, copy, time, refund, true);
        return copy;
    }

    private static void transfer(
            long[] ring, long view, int entries, long[] to, long refundTime, long refund, boolean keepsNewest) {
        long owed = refund;
        long rest = Ring.permitsIn(ring, view, entries);
        for (int n = entries; n > 0; n--) {
            long time = Ring.time(ring, view, n);
            long permits = rest - Ring.permitsIn(ring, view, n - 1);
            long back = time == refundTime ? Math.min(owed, permits) : 0;
            rest -= permits;
            owed -= back;
            if (permits > back || (keepsNewest && n == 1)) {
                Ring.fill(to, time, permits - back);
            }
        }
    }

    /** Half as many again as there are, so that memory follows use, but no more than the key is likely to need. */
    private int sizeFor(int entries, long limit) {
        long roomy = Math.min(mostEntries, entries + Math.max(4L, entries / 2));
        return (int) Math.max(entries, entries <= limit ? Math.min(roomy, limit) : roomy);
    }

    private static int totalBits(long total, long spanNanos) {
        return Math.min(bits(total) + SPARE_TOTAL_BITS, Ring.PAYLOAD_BITS - bits(spanNanos));
    }

    private static int bits(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value);
    }
}

package io.slidelog.local;

/**
 * A sliding log whose entries have weights, which a ring's single CAS cannot write.
 *
 * <p>An entry is a time and the permits that came before it, so every count is a binary search and a subtraction.
 * Successive accounts share one append-only array. The newest entry stays in fields, and goes into the array only when a
 * successor is made: racing threads then write the same values to the same place, beyond what any published account
 * reads, and the CAS that publishes the winner orders those plain writes before their readers.
 */
final class LogAccount implements Account, Windows.History {
    private static final long[] NO_ENTRIES = {};
    private static final int SPARE_ENTRIES = 2;

    private final Windows windows;
    private final long[] older;
    private final int size;
    private final long newestTime;
    private final long beforeNewest;
    private final long total;

    private LogAccount(Windows windows, long[] older, int size, long newestTime, long beforeNewest, long total) {
        this.windows = windows;
        this.older = older;
        this.size = size;
        this.newestTime = newestTime;
        this.beforeNewest = beforeNewest;
        this.total = total;
    }

    /** A log of single permits, oldest first. */
    static LogAccount of(Windows windows, long... times) {
        int size = times.length;
        long[] older = size < 2 ? NO_ENTRIES : new long[2 * size];
        for (int i = 0; i < size - 1; i++) {
            older[2 * i] = times[i];
            older[2 * i + 1] = i;
        }
        return new LogAccount(windows, older, size, size == 0 ? 0 : times[size - 1], size - 1, size);
    }

    @Override
    public void judge(long now, Verdict verdict) {
        windows.judge(this, now, verdict);
    }

    @Override
    public Account charge(long now, int permits) {
        int first = firstAfter(now - windows.nanos[0]);
        int live = size - first;
        if (live == 0) {
            return new LogAccount(windows, NO_ENTRIES, 1, now, 0, permits);
        }
        long[] entries = older;
        int kept = size;
        if (2 * size > older.length || 4L * (live + SPARE_ENTRIES) < older.length / 2) {
            entries = new long[2 * (live + live / 2 + SPARE_ENTRIES)];
            System.arraycopy(older, 2 * first, entries, 0, 2 * (live - 1));
            kept = live;
        }
        entries[2 * kept - 2] = newestTime;
        entries[2 * kept - 1] = beforeNewest;
        return new LogAccount(windows, entries, kept + 1, now, total, total + permits);
    }

    @Override
    public long expiry() {
        return newestTime + windows.nanos[0];
    }

    @Override
    public long countAfter(long time) {
        int first = firstAfter(time);
        return first == size ? 0 : total - (first == size - 1 ? beforeNewest : older[2 * first + 1]);
    }

    @Override
    public long timeOf(long n) {
        int entry = firstAbove(1, beforeNewest, total - n) - 1;
        return entry == size - 1 ? newestTime : older[2 * entry];
    }

    private int firstAfter(long time) {
        return firstAbove(0, newestTime, time);
    }

    /** The first entry whose field, of the two, is past {@code bound}; both fields rise and may wrap. */
    private int firstAbove(int field, long ofNewest, long bound) {
        if (size == 0 || ofNewest - bound <= 0) {
            return size;
        }
        int low = 0;
        int high = size - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (older[2 * middle + field] - bound > 0) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}

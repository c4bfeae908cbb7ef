package io.slidelog.local;

import org.jspecify.annotations.Nullable;

/**
 * One key's admissions, oldest first. Not thread-safe.
 *
 * <p>Memory follows use. A single one-permit admission needs no array. More live in a ring that doubles up to the limit
 * and halves when it is mostly empty. Running totals appear with the first weighted admission, so that a request for a
 * million permits is one entry. Stamps never decrease, and are compared by subtraction only.
 */
class StampLog {
    private static final int FIRST_RING = 4;

    /** Set once the log has left its map: whoever still holds it must look again. */
    boolean retired;

    private long newest;
    private int head;
    private int size;
    private long @Nullable [] stamps;

    /** For each cell of the ring the permits logged before it, and in one more cell all permits logged. */
    private long @Nullable [] totals;

    final boolean isEmpty() {
        return size == 0;
    }

    /** The last admission's stamp, if there is one. */
    final long newest() {
        return newest;
    }

    /** The nanoseconds from {@code now} until at most {@code most} permits are younger than the window; or zero. */
    final long waitNanos(long now, long windowNanos, long most) {
        int blocker = totals == null ? (int) (size - most - 1) : firstWithAtMost(most) - 1;
        if (blocker < 0) {
            return 0;
        }
        long age = now - stamp(blocker);
        return age >= windowNanos ? 0 : windowNanos - age;
    }

    /** The permits in the window that ends at {@code now}. */
    final long spent(long now, long windowNanos) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (now - stamp(middle) >= windowNanos) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return permitsFrom(low);
    }

    /** Logs an admission that the longest window, of {@code limit} permits, has room for; drops what has left it. */
    final void add(long now, int permits, long windowNanos, long limit) {
        if (size == 0 || now - newest >= windowNanos) {
            size = 0;
        }
        while (size > 0 && now - stamp(0) >= windowNanos) {
            head = cell(1);
            size--;
        }
        int cells = stamps == null ? 0 : stamps.length;
        boolean weighted = permits > 1 || totals != null;
        if (size >= cells) {
            if (size > 0 || weighted) {
                resize((int) Math.min(limit, Math.max(FIRST_RING, 2L * size)), weighted);
            }
        } else if (cells > 4L * (size + FIRST_RING) || (weighted && totals == null)) {
            resize(Math.min(cells, 2 * size + FIRST_RING), weighted);
        }
        append(now, permits);
    }

    /** An independent log with the same admissions. */
    final StampLog copy() {
        StampLog copy = new StampLog();
        copy.newest = newest;
        copy.head = head;
        copy.size = size;
        copy.stamps = stamps == null ? null : stamps.clone();
        copy.totals = totals == null ? null : totals.clone();
        return copy;
    }

    private void append(long now, int permits) {
        if (stamps != null) {
            int cell = cell(size);
            stamps[cell] = now;
            if (totals != null) {
                totals[cell] = totals[stamps.length];
                totals[stamps.length] += permits;
            }
        }
        newest = now;
        size++;
    }

    private void resize(int cells, boolean weighted) {
        long[] newStamps = new long[cells];
        long[] newTotals = weighted ? new long[cells + 1] : null;
        for (int i = 0; i < size; i++) {
            newStamps[i] = stamp(i);
            if (newTotals != null) {
                newTotals[i] = -permitsFrom(i);
            }
        }
        stamps = newStamps;
        totals = newTotals;
        head = 0;
    }

    private int firstWithAtMost(long permits) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (permitsFrom(middle) > permits) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private long permitsFrom(int index) {
        return totals == null || index == size ? size - index : totals[totals.length - 1] - totals[cell(index)];
    }

    private long stamp(int index) {
        return stamps == null ? newest : stamps[cell(index)];
    }

    private int cell(int index) {
        int wrapped = head + index - (stamps == null ? 0 : stamps.length);
        return wrapped < 0 ? head + index : wrapped;
    }
}

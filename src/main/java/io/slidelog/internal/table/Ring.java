package io.slidelog.internal.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A key's newest charges, in a bare {@code long[]} whose cells are overwritten in a circle.
 *
 * <pre>
 * ring = [ base time | view | cell | cell | ... ]
 * cell = time since the base | running total of permits | LAP | CLOSED
 * </pre>
 *
 * <p>A charge of any weight is one cell, and the permits between two cells are the difference of their totals. Each ring
 * divides a cell's bits between the time and the total as its own charges need, and is replaced when one does not fit.
 *
 * <p>Each write flips the cell's lap bit, so the <em>next</em> cell is the one where that bit changes, and the cells
 * alone are the whole state. The next cell never holds a live charge; it gives the total before the oldest one. Every
 * change to a ring is a CAS on the next cell, to a value that it never had. So a thread that finds that cell unchanged
 * knows that all it read in between is one consistent state. A ring whose next cell is <em>closed</em> never changes.
 *
 * <p>A <em>view</em> is one number that says how to read the ring: the bits of a total, where the next cell is, and a
 * guess at how many entries are live. The one in the ring's header is written without ordering and may be stale, so it
 * is checked against the lap bits. Entries are numbered from the newest, which is one.
 */
final class Ring {
    private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);
    private static final long CLOSED = 1;
    private static final long LAP = 2;
    private static final int FLAG_BITS = 2;

    /** The bits that a time and a total share. The sign is left over, for {@link #touch}. */
    static final int PAYLOAD_BITS = Long.SIZE - FLAG_BITS - 1;

    private static final int BASE = 0;
    private static final int VIEW = 1;
    private static final int HEADER = 2;
    private static final int NEXT_SHIFT = 8;
    private static final int LIVE_SHIFT = 32;

    /** How many entries around the guess are tried before a binary search. */
    private static final int STEPS = 4;

    private Ring() {}

    /** A ring for this many entries, none earlier than {@code oldest}. A cell that is zero was never written. */
    static long[] empty(int entries, long oldest, int totalBits) {
        long[] ring = new long[HEADER + entries + 1];
        ring[BASE] = oldest - 1;
        ring[VIEW] = totalBits;
        return ring;
    }

    /** Adds a charge, with plain writes, to a ring that is not yet shared. The CAS that installs it publishes them. */
    static void fill(long[] ring, long time, long permits) {
        long view = ring[VIEW];
        int at = next(view);
        long before = at == 0 ? 0 : ring[HEADER + at - 1] >> FLAG_BITS;
        ring[HEADER + at] = encode(ring, view, time, before + permits) | LAP;
        ring[VIEW] = view + (1L << NEXT_SHIFT) + (1L << LIVE_SHIFT);
    }

    private static long encode(long[] ring, long view, long time, long total) {
        return ((time - ring[BASE]) << totalBits(view) | (total & totalMask(view))) << FLAG_BITS;
    }

    /** The number of entries. Those that were never written have no permits and are never live. */
    static int size(long[] ring) {
        return ring.length - HEADER - 1;
    }

    /** The view in the header, which may be stale. */
    static long lastView(long[] ring) {
        return (long) WORDS.getOpaque(ring, VIEW);
    }

    /** Whether a view has the next cell right, given the value that was just read there. */
    static boolean isNext(long[] ring, long view, long cell) {
        return (((cell ^ entry(ring, view, 1)) & LAP) == 0) == (next(view) == 0);
    }

    /** Finds the next cell from the lap bits. The result is wrong only if another thread has written meanwhile. */
    static long repairView(long[] ring) {
        long first = cell(ring, 0);
        int low = 1;
        int high = size(ring) + 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (((cell(ring, middle) ^ first) & LAP) == 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return publishView(ring, lastView(ring), low, size(ring));
    }

    /** A view that was right at some moment during this call, and stays right if the ring is closed. */
    static long view(long[] ring) {
        // Repeats only when another thread has appended since the search.
        for (long view = lastView(ring); ; view = repairView(ring)) {
            long cell = nextCell(ring, view);
            if (isNext(ring, view, cell) && nextCell(ring, view) == cell) {
                return view;
            }
        }
    }

    private static long publishView(long[] ring, long view, int next, int live) {
        long moved = withLive(totalBits(view) | (next > size(ring) ? 0L : next) << NEXT_SHIFT, live);
        WORDS.setOpaque(ring, VIEW, moved);
        return moved;
    }

    static long withLive(long view, int live) {
        return (view & ((1L << LIVE_SHIFT) - 1)) | (long) live << LIVE_SHIFT;
    }

    private static int totalBits(long view) {
        return (int) view & (Long.SIZE - 1);
    }

    private static long totalMask(long view) {
        return (1L << totalBits(view)) - 1;
    }

    private static int next(long view) {
        return (int) view >> NEXT_SHIFT;
    }

    static long nextCell(long[] ring, long view) {
        return cell(ring, next(view));
    }

    static boolean isClosed(long nextCell) {
        return (nextCell & CLOSED) != 0;
    }

    private static long cell(long[] ring, int at) {
        return (long) WORDS.getVolatile(ring, HEADER + at);
    }

    /** The cell of entry {@code n}. One past the oldest entry is the next cell. */
    private static long entry(long[] ring, long view, int n) {
        return cell(ring, position(ring, view, n));
    }

    private static int position(long[] ring, long view, int n) {
        int at = next(view) - n;
        return at + ((at >> 31) & (size(ring) + 1));
    }

    private static long offset(long[] ring, long view, int n) {
        return entry(ring, view, n) >> (totalBits(view) + FLAG_BITS);
    }

    /** When entry {@code n} was charged. */
    static long time(long[] ring, long view, int n) {
        return ring[BASE] + offset(ring, view, n);
    }

    /** The permits in the newest {@code entries}. */
    static long permitsIn(long[] ring, long view, int entries) {
        return ((entry(ring, view, 1) >> FLAG_BITS) - (entry(ring, view, entries + 1) >> FLAG_BITS)) & totalMask(view);
    }

    /** How many entries were charged later than {@code time}. */
    static int entriesAfter(long[] ring, long view, long time) {
        long bound = Math.max(0, time - ring[BASE]);
        int low = (int) (view >> LIVE_SHIFT);
        int high = size(ring);
        if (low == high || offset(ring, view, low + 1) <= bound) {
            // The guess is not too low. Usually none or a few of the oldest entries have expired since it was made.
            high = low;
            for (int step = 0; step < STEPS; step++, high--) {
                if (high == 0 || offset(ring, view, high) > bound) {
                    return high;
                }
            }
            low = 0;
        }
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (offset(ring, view, middle) > bound) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    static long permitsAfter(long[] ring, long view, long time) {
        return permitsIn(ring, view, entriesAfter(ring, view, time));
    }

    /** When the {@code n}th newest permit was charged, for a ring that holds as many. */
    static long timeOfPermit(long[] ring, long view, long n) {
        int high = (int) Math.min(n, size(ring));
        // Where every charge is one permit, the entry's number is n.
        if (permitsIn(ring, view, high) < n) {
            high = size(ring);
        } else if (permitsIn(ring, view, high - 1) < n) {
            return time(ring, view, high);
        }
        int low = 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (permitsIn(ring, view, middle) < n) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return time(ring, view, low);
    }

    /** Whether a charge fits a cell, and the oldest entry, which gives up its place, has expired by {@code cutoff}. */
    static boolean hasRoom(long[] ring, long view, long cutoff, long now, int permits) {
        return offset(ring, view, size(ring)) <= Math.max(0, cutoff - ring[BASE])
                && permitsIn(ring, view, size(ring)) + permits <= totalMask(view)
                && (now - ring[BASE]) >>> (PAYLOAD_BITS - totalBits(view)) == 0;
    }

    /** Logs a charge that {@link #hasRoom has room}, unless the ring has changed. */
    static boolean append(long[] ring, long view, long nextCell, long now, int permits) {
        long total = (entry(ring, view, 1) >> FLAG_BITS) + permits;
        if (!replaceNext(ring, view, nextCell, encode(ring, view, now, total) | (~nextCell & LAP))) {
            return false;
        }
        publishView(ring, view, next(view) + 1, Math.min(size(ring), (int) (view >> LIVE_SHIFT) + 1));
        return true;
    }

    /** An open copy of a closed ring, in which entry {@code n} has {@code permits} fewer. */
    static long[] withFewer(long[] ring, long view, int n, long permits) {
        long[] copy = ring.clone();
        copy[VIEW] = view;
        copy[HEADER + next(view)] &= ~CLOSED;
        long totals = totalMask(view) << FLAG_BITS;
        for (int newer = n; newer > 0; newer--) {
            int at = HEADER + position(ring, view, newer);
            copy[at] = (copy[at] & ~totals) | ((copy[at] - (permits << FLAG_BITS)) & totals);
        }
        return copy;
    }

    /** Whether the next cell's time can go any further back. */
    static boolean canTouch(long view, long nextCell) {
        return nextCell >= Long.MIN_VALUE + nanosecond(view);
    }

    /** Changes the ring without changing its meaning, by making the next cell, which is not live, a nanosecond older. */
    static boolean touch(long[] ring, long view, long nextCell) {
        return replaceNext(ring, view, nextCell, nextCell - nanosecond(view));
    }

    private static long nanosecond(long view) {
        return 1L << (totalBits(view) + FLAG_BITS);
    }

    /** Closes the ring unless it has changed, and says whether it is closed. */
    static boolean close(long[] ring, long view, long nextCell) {
        return isClosed(nextCell) || replaceNext(ring, view, nextCell, nextCell | CLOSED);
    }

    private static boolean replaceNext(long[] ring, long view, long nextCell, long with) {
        return WORDS.compareAndSet(ring, HEADER + next(view), nextCell, with);
    }
}

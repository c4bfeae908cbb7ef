package io.slidelog.local;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * The layout of a key's log of single permits: a bare {@code long[]}, so that reaching it costs one cache miss.
 *
 * <pre>
 * [ base | hint | cell 0 | cell 1 | ... ]      cell = (time − base) &lt;&lt; 3 | WEIGHTED | LAP | CLOSED
 * </pre>
 *
 * <p>Cells are overwritten in order, and each write flips the cell's lap bit. The <em>next</em> cell, which holds the
 * oldest time, is therefore where the lap bit changes, and the cells alone are the whole state. Every change to a ring is
 * a CAS on the next cell to a value it never had, so a thread that finds that cell unchanged knows that all it read in
 * between is one consistent state.
 *
 * <p>The hint guesses where the next cell is. It is written without ordering, may be stale or move backwards, and is
 * always checked against the lap bits.
 */
final class Ring {
    static final long CLOSED = 1;
    private static final long LAP = 2;

    /** With CLOSED: the log continues as a {@link LogAccount}, whoever reopens it. */
    static final long WEIGHTED = 4;

    private static final int TIME_SHIFT = 3;

    /** The time in a cell that was never written: longer before the base than any window. */
    static final long UNUSED = -Rule.SPAN;

    private static final int BASE = 0;
    private static final int HINT = 1;
    private static final int HEADER = 2;
    private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);

    private Ring() {}

    /** A ring that holds {@code times}, oldest first. It is written plainly, and published by the CAS that installs it. */
    static long[] of(int capacity, long base, long... times) {
        long[] ring = new long[HEADER + capacity];
        ring[BASE] = base;
        ring[HINT] = times.length == capacity ? 0 : times.length;
        for (int i = 0; i < capacity; i++) {
            ring[HEADER + i] = i < times.length ? (times[i] - base) << TIME_SHIFT | LAP : UNUSED << TIME_SHIFT;
        }
        return ring;
    }

    static int capacity(long[] ring) {
        return ring.length - HEADER;
    }

    static long base(long[] ring) {
        return ring[BASE];
    }

    static int hint(long[] ring) {
        return (int) (long) WORDS.getOpaque(ring, HINT);
    }

    static long cell(long[] ring, int at) {
        return (long) WORDS.getVolatile(ring, HEADER + at);
    }

    /** The cell {@code n} places before {@code at}, for n from one to the capacity. */
    static long cellBefore(long[] ring, int at, int n) {
        return cell(ring, at >= n ? at - n : at - n + capacity(ring));
    }

    /** A cell's time, from the ring's base. */
    static long time(long cell) {
        return cell >> TIME_SHIFT;
    }

    /** Whether {@code at} is the next cell, given its value and, read after it, that of the cell before. */
    static boolean isNext(int at, long cell, long before) {
        return (((cell ^ before) & LAP) == 0) == (at == 0);
    }

    /** Corrects the hint from the lap bits. The result is wrong only if another thread has written meanwhile. */
    static int findNext(long[] ring) {
        long first = cell(ring, 0);
        int low = 1;
        int high = capacity(ring);
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (((cell(ring, middle) ^ first) & LAP) == 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return hintAt(ring, low);
    }

    private static int hintAt(long[] ring, int position) {
        int at = position == capacity(ring) ? 0 : position;
        WORDS.setOpaque(ring, HINT, (long) at);
        return at;
    }

    /** Logs a permit over the oldest. */
    static boolean append(long[] ring, int at, long cell, long time) {
        if (!replace(ring, at, cell, time << TIME_SHIFT | (~cell & LAP))) {
            return false;
        }
        hintAt(ring, at + 1);
        return true;
    }

    /** Changes an expired next cell without changing its meaning, by making it a nanosecond older. */
    static boolean touch(long[] ring, int at, long cell) {
        return replace(ring, at, cell, cell - (1L << TIME_SHIFT));
    }

    static boolean replace(long[] ring, int at, long cell, long with) {
        return WORDS.compareAndSet(ring, HEADER + at, cell, with);
    }

    /** A ring as of one value of its next cell. Times count from the ring's base. */
    static final class View implements Windows.History {
        final long[] ring;
        final int at;
        final long cell;

        View(long[] ring, int at, long cell) {
            this.ring = ring;
            this.at = at;
            this.cell = cell;
        }

        static View of(long[] ring) {
            // Repeats only when another thread has appended since the search.
            for (int at = hint(ring); ; at = findNext(ring)) {
                long cell = cell(ring, at);
                if (isNext(at, cell, cellBefore(ring, at, 1)) && cell(ring, at) == cell) {
                    return new View(ring, at, cell);
                }
            }
        }

        /** Closes the ring unless it has changed, and says whether it is closed as this view has it. */
        boolean close() {
            return (cell & CLOSED) != 0 || replace(ring, at, cell, cell | CLOSED);
        }

        @Override
        public long timeOf(long n) {
            return time(cellBefore(ring, at, (int) n));
        }

        @Override
        public long countAfter(long time) {
            int low = 0;
            int high = capacity(ring);
            while (low < high) {
                int middle = (low + high + 1) >>> 1;
                if (timeOf(middle) > time) {
                    low = middle;
                } else {
                    high = middle - 1;
                }
            }
            return low;
        }
    }
}

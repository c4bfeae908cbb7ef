package io.slidelog.internal.table;

import io.slidelog.internal.Handles;
import io.slidelog.internal.store.LogBudget;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Journal}'s entries of one window's length of time.
 *
 * <p>Entries are appended to <em>slabs</em>. Each thread writes to the slab of its <em>stripe</em>, so that its writes
 * are sequential and stay in its own cache. Threads that share a stripe, as virtual threads do, are slower but still
 * right, because a cell is reserved atomically. The cell itself is then written plainly: only the CAS on the key's word,
 * which follows, lets anybody find it.
 *
 * <pre>
 * slab  = [ cells reserved | base time | link to cell zero | entry | entry | ... ]
 * entry = time since the base (35 bits) | link to the key's previous entry (28) | 0
 *     or  link | 1, with the whole time in the next cell
 * </pre>
 */
final class Generation {
    static final int LINK_BITS = 28;

    private static final VarHandle CELLS = MethodHandles.arrayElementVarHandle(long[].class);
    private static final VarHandle LATEST = Handles.of(MethodHandles.lookup(), "latest", long.class);
    private static final int POSITION_BITS = LINK_BITS - 1;
    private static final int TIME_SHIFT = LINK_BITS + 1;
    private static final int TIME_BITS = Long.SIZE - TIME_SHIFT;
    private static final long WIDE = 1;
    private static final int RESERVED = 0;
    private static final int BASE = 1;
    private static final int FIRST_LINK = 2;
    private static final int HEADER = 3;
    private static final long DROPPED = Long.MAX_VALUE;
    private static final int STRIPES =
            Math.max(16, Integer.highestOneBit(4 * Runtime.getRuntime().availableProcessors()));

    /** The slabs, by stripe and by number. Page p holds the 2<sup>p</sup> slabs from number 2<sup>p</sup> on. */
    private static final class Slabs {
        final AtomicReferenceArray<long @Nullable []> open = new AtomicReferenceArray<>(STRIPES);
        final AtomicReferenceArray<@Nullable AtomicReferenceArray<long[]>> pages =
                new AtomicReferenceArray<>(POSITION_BITS);
        final AtomicInteger count = new AtomicInteger();
    }

    /** So many abandoned entries, 128 KB, are never worth a thought. */
    private static final int FEW = 1 << 14;

    final long number;
    final long start;

    /** The generation just before, until this one is itself replaced. */
    volatile @Nullable Generation previous;

    /** The entries, here or in the generation before, of keys that left the journal while this one was current. */
    final AtomicLong abandoned = new AtomicLong();

    private final int slabBits;
    private final LogBudget budget;
    private volatile @Nullable Slabs slabs = new Slabs();

    /** No charge here was made more than the clock's lag after this, which counts from the start. */
    private volatile long latest;

    Generation(long number, long start, @Nullable Generation previous, int slabBits, LogBudget budget) {
        this.number = number;
        this.start = start;
        this.previous = previous;
        this.slabBits = slabBits;
        this.budget = budget;
    }

    /**
     * Makes sure that this generation is kept for as long as a charge at {@code now} counts, and says whether it is. A
     * writer that has stalled may find that it was dropped meanwhile.
     */
    boolean admits(long now, long lagNanos) {
        long seen = latest;
        while (now - start - lagNanos > seen && !LATEST.compareAndSet(this, seen, now - start)) {
            seen = latest;
        }
        return seen != DROPPED;
    }

    /** Frees the slabs if every charge that they hold, or can still be given, was made by {@code cutoff}. */
    void dropIfAllBy(long cutoff, long lagNanos) {
        long seen = latest;
        if (seen != DROPPED && start + seen + lagNanos - cutoff <= 0 && LATEST.compareAndSet(this, seen, DROPPED)) {
            slabs = null;
        }
    }

    /** Whether most of the entries belong to keys that have been reset or have moved to a ring. */
    boolean isMostlyAbandoned() {
        Slabs all = slabs;
        long surplus = abandoned.get() - FEW;
        return surplus > 0 && all != null && 2 * surplus > (long) all.count.get() << slabBits;
    }

    /** The size of its slabs. */
    long bytes() {
        Slabs all = slabs;
        return all == null ? 0 : ((long) all.count.get() << slabBits) * Long.BYTES;
    }

    /** Writes an entry and returns the link to it, or a negative number if this generation can take no more. */
    int append(long time, int previousLink) {
        Slabs all = slabs;
        if (all == null) {
            return -1;
        }
        int stripe = (int) Thread.currentThread().getId() & (STRIPES - 1);
        long[] slab = all.open.get(stripe);
        int link = slab == null ? -1 : write(slab, time, previousLink);
        return link >= 0 ? link : appendToNewSlab(all, stripe, time, previousLink);
    }

    private static int write(long[] slab, long time, int previousLink) {
        long offset = time - slab[BASE];
        int cells = offset >>> TIME_BITS == 0 ? 1 : 2;
        long at = (long) CELLS.getAndAdd(slab, RESERVED, (long) cells);
        if (at + cells > slab.length) {
            return -1;
        }
        if (cells == 1) {
            slab[(int) at] = offset << TIME_SHIFT | (long) previousLink << 1;
        } else {
            slab[(int) at] = (long) previousLink << 1 | WIDE;
            slab[(int) at + 1] = time;
        }
        return (int) (slab[FIRST_LINK] + at);
    }

    /** The entry goes in before the slab is shared, so that no other thread can fill the slab first. */
    private int appendToNewSlab(Slabs all, int stripe, long time, int previousLink) {
        int most = 1 << (POSITION_BITS - slabBits);
        int index = all.count.get() >= most || budget.isSpent() ? most : all.count.incrementAndGet();
        if (index >= most) {
            return -1;
        }
        long[] slab = new long[1 << slabBits];
        slab[RESERVED] = HEADER;
        // In the middle of the range, since a key's first entry is older than the second that is written with it.
        slab[BASE] = time - (1L << (TIME_BITS - 1));
        slab[FIRST_LINK] = (number & 1) << POSITION_BITS | (long) index << slabBits;
        int link = write(slab, time, previousLink);
        int first = Integer.highestOneBit(index);
        int pageIndex = Integer.numberOfTrailingZeros(first);
        AtomicReferenceArray<long[]> page = all.pages.get(pageIndex);
        while (page == null) {
            all.pages.compareAndSet(pageIndex, null, new AtomicReferenceArray<>(first));
            page = all.pages.get(pageIndex);
        }
        page.set(index - first, slab);
        all.open.set(stripe, slab);
        return link;
    }

    /** Whether a link that leads into one of two neighbouring generations leads into this one of them. */
    static boolean isIn(int link, long number) {
        return link >> POSITION_BITS == (number & 1);
    }

    /** The slab that a link leads into, or null if this generation has been dropped. */
    long @Nullable [] slabOf(int link) {
        Slabs all = slabs;
        int index = (link & ((1 << POSITION_BITS) - 1)) >> slabBits;
        int first = Integer.highestOneBit(index);
        AtomicReferenceArray<long[]> page = all == null ? null : all.pages.get(Integer.numberOfTrailingZeros(first));
        return page == null ? null : page.get(index - first);
    }

    static long timeAt(long[] slab, int link) {
        int at = link & (slab.length - 1);
        return (slab[at] & WIDE) != 0 ? slab[at + 1] : slab[BASE] + (slab[at] >>> TIME_SHIFT);
    }

    static int linkAt(long[] slab, int link) {
        return (int) (slab[link & (slab.length - 1)] >> 1) & ((1 << LINK_BITS) - 1);
    }
}

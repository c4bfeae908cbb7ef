package io.slidelog.internal.table;

import org.jspecify.annotations.Nullable;

/**
 * The charges of a key that are older than its ring: closed rings, as the leaves of an immutable binary tree.
 *
 * <p>A full ring is added here as it is, so a long log grows without ever being copied. Every operation follows one or
 * two paths from the root. The tree fills like a binary counter, and expired leaves fall off its left side, so its depth
 * stays near the logarithm of its leaves: about 16 for ten million charges.
 */
sealed interface Archive {
    /** What a leaf and a branch take, besides the cells of the ring. */
    int NODE_BYTES = 128;

    long permits();

    /** Roughly the memory that it takes. */
    long bytes();

    /** No charge here is earlier. */
    long oldest();

    long newest();

    /** The height of the tree that this one is when it is full. */
    int level();

    boolean isFull();

    /** The permits charged later than a time between {@link #oldest} and {@link #newest}. */
    long permitsAfterPart(long time);

    /** When the {@code n}th newest permit was charged. */
    long timeOfPermit(long n);

    /** This archive with {@code permits} fewer at {@code time}, or as many as it has there. */
    Archive refund(long time, long permits);

    default long permitsAfter(long time) {
        return newest() - time <= 0 ? 0 : oldest() - time > 0 ? permits() : permitsAfterPart(time);
    }

    /** An archive with a closed ring added as its newest. */
    static Archive add(@Nullable Archive archive, long[] ring, long view) {
        Leaf leaf = Leaf.of(ring, view);
        return archive == null ? leaf : add(archive, leaf);
    }

    private static Archive add(Archive archive, Leaf leaf) {
        return archive instanceof Branch branch && !branch.isFull()
                ? Branch.of(branch.level(), branch.older(), add(branch.newer(), leaf))
                : Branch.of(archive.level() + 1, archive, leaf);
    }

    /** An archive without the leaves whose charges were all made by {@code cutoff}; the same one if it has none. */
    @SuppressWarnings("ReferenceEquality")
    static @Nullable Archive after(@Nullable Archive archive, long cutoff) {
        if (archive == null || archive.newest() - cutoff <= 0) {
            return null;
        }
        if (!(archive instanceof Branch branch)) {
            return archive;
        }
        Archive older = after(branch.older(), cutoff);
        if (older == null) {
            return after(branch.newer(), cutoff);
        }
        return older == branch.older() ? branch : Branch.of(branch.level(), older, branch.newer());
    }

    /** One closed ring. */
    @SuppressWarnings("ArrayRecordComponent") // Leaves are never compared.
    record Leaf(long[] ring, long view, long permits, long oldest, long newest) implements Archive {
        static Leaf of(long[] ring, long view) {
            int size = Ring.size(ring);
            return new Leaf(
                    ring,
                    view,
                    Ring.permitsIn(ring, view, size),
                    Ring.time(ring, view, size),
                    Ring.time(ring, view, 1));
        }

        @Override
        public long bytes() {
            return NODE_BYTES + (long) ring.length * Long.BYTES;
        }

        @Override
        public int level() {
            return 0;
        }

        @Override
        public boolean isFull() {
            return true;
        }

        @Override
        public long permitsAfterPart(long time) {
            return Ring.permitsAfter(ring, view, time);
        }

        @Override
        public long timeOfPermit(long n) {
            return Ring.timeOfPermit(ring, view, n);
        }

        @Override
        public Archive refund(long time, long refund) {
            int entries = Ring.entriesAfter(ring, view, oldest - 1, 0);
            Log copy = LogEdits.copy(new Log(ring, view, null), entries, entries, time, refund, null);
            return of(copy.ring, copy.view);
        }
    }

    /** Two archives, one wholly before the other. */
    record Branch(
            int level, Archive older, Archive newer, boolean isFull, long permits, long bytes, long oldest, long newest)
            implements Archive {
        static Branch of(int level, Archive older, Archive newer) {
            boolean isFull = newer.isFull() && newer.level() == level - 1;
            return new Branch(
                    level,
                    older,
                    newer,
                    isFull,
                    older.permits() + newer.permits(),
                    older.bytes() + newer.bytes(),
                    older.oldest(),
                    newer.newest());
        }

        @Override
        public long permitsAfterPart(long time) {
            return older.permitsAfter(time) + newer.permitsAfter(time);
        }

        @Override
        public long timeOfPermit(long n) {
            return n <= newer.permits() ? newer.timeOfPermit(n) : older.timeOfPermit(n - newer.permits());
        }

        @Override
        public Archive refund(long time, long refund) {
            long fromNewer = Math.min(refund, newer.permitsAfter(time - 1) - newer.permitsAfter(time));
            return of(
                    level,
                    fromNewer == refund ? older : older.refund(time, refund - fromNewer),
                    fromNewer == 0 ? newer : newer.refund(time, fromNewer));
        }
    }
}

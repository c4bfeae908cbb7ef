package io.slidelog.internal.table;

import io.slidelog.internal.rule.SlidingLog;
import org.jspecify.annotations.Nullable;

/**
 * A key's log: a {@link Ring}, and for some keys an {@link Archive} of older charges or the identity that a hold needs.
 * Most logs have neither and are stored as the bare ring, which saves an object and a cache miss. So a log is passed as
 * an {@code Object}, and read through the static methods here.
 */
final class KeyLog {
    /** The sliding rule over a log and a view of its ring. */
    static final SlidingLog<Object> RULE = new SlidingLog<>() {
        @Override
        protected long permits(Object log, long view) {
            Archive archive = archive(log);
            return ringPermits(log, view) + (archive == null ? 0 : archive.permits());
        }

        @Override
        protected long permitsAfter(Object log, long view, long time) {
            Archive archive = archive(log);
            return Ring.permitsAfter(ring(log), view, time) + (archive == null ? 0 : archive.permitsAfter(time));
        }

        @Override
        protected long timeOf(Object log, long view, long n) {
            Archive archive = archive(log);
            long inArchive = archive == null ? 0 : n - ringPermits(log, view);
            return archive != null && inArchive > 0
                    ? archive.timeOfPermit(inArchive)
                    : Ring.timeOfPermit(ring(log), view, n);
        }
    };

    private final long[] ring;
    private final @Nullable Archive archive;
    private final @Nullable Object identity;

    private KeyLog(long[] ring, @Nullable Archive archive, @Nullable Object identity) {
        this.ring = ring;
        this.archive = archive;
        this.identity = identity;
    }

    static Object of(long[] ring, @Nullable Archive archive, @Nullable Object identity) {
        return archive == null && identity == null ? ring : new KeyLog(ring, archive, identity);
    }

    static long[] ring(Object log) {
        return log instanceof long[] bare ? bare : ((KeyLog) log).ring;
    }

    static @Nullable Archive archive(Object log) {
        return log instanceof KeyLog whole ? whole.archive : null;
    }

    static @Nullable Object identity(Object log) {
        return log instanceof KeyLog whole ? whole.identity : null;
    }

    private static long ringPermits(Object log, long view) {
        return Ring.permitsIn(ring(log), view, Ring.size(ring(log)));
    }
}

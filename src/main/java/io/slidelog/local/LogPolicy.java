package io.slidelog.local;

import io.slidelog.Decision;
import io.slidelog.Limit;
import java.time.Duration;

/** The sliding-log rule over a {@link StampLog}, apart from where logs are kept and how they are guarded. */
final class LogPolicy {
    private static final StampLog UNUSED = new StampLog();

    private final Limit[] limits;
    private final long[] permitsOf;
    private final long[] nanosOf;
    private final long smallestLimit;

    LogPolicy(Settings settings) {
        limits = settings.longestFirst().toArray(Limit[]::new);
        permitsOf = new long[limits.length];
        nanosOf = new long[limits.length];
        long smallest = Long.MAX_VALUE;
        for (int i = 0; i < limits.length; i++) {
            permitsOf[i] = limits[i].permits();
            nanosOf[i] = limits[i].window().toNanos();
            smallest = Math.min(smallest, permitsOf[i]);
        }
        smallestLimit = smallest;
    }

    /** Whether such a request can leave anything to remember. */
    boolean canCharge(int permits) {
        return permits != AbstractLimiter.PEEK && permits <= smallestLimit;
    }

    /** The nanoseconds from {@code now} until every window has room: zero if it has now, or if it never will. */
    long waitNanos(StampLog log, int permits, long now) {
        long wait = 0;
        for (int i = 0; i < nanosOf.length && permits <= smallestLimit; i++) {
            wait = Math.max(wait, log.waitNanos(now, nanosOf[i], permitsOf[i] - Math.max(1, permits)));
        }
        return wait;
    }

    void charge(StampLog log, int permits, long now) {
        log.add(now, permits, nanosOf[0], permitsOf[0]);
    }

    /**
     * The detailed answer, from a log that has not been charged for it yet.
     *
     * @param retryNanos zero if there is room
     */
    Decision explain(StampLog log, int permits, long now, long retryNanos) {
        long fewest = Long.MAX_VALUE;
        int tightest = 0;
        for (int i = 0; i < nanosOf.length; i++) {
            long left = permitsOf[i] - log.spent(now, nanosOf[i]);
            if (left < fewest) {
                fewest = left;
                tightest = i;
            }
        }
        if (permits > smallestLimit) {
            return Decision.never(fewest, limits[tightest]);
        }
        return retryNanos == 0
                ? Decision.allow(fewest - permits, limits[tightest])
                : Decision.refuse(fewest, Duration.ofNanos(retryNanos), limits[tightest]);
    }

    /** What a key with nothing spent is told. */
    Decision explainNew(int permits) {
        return explain(UNUSED, permits, 0, 0);
    }
}

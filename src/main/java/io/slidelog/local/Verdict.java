package io.slidelog.local;

import io.slidelog.Decision;
import io.slidelog.Limit;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Folds what each window says about one request into a {@link Decision}. Confined to one call. */
final class Verdict {
    /** The wait for more permits than a window can ever hold. */
    static final long NEVER = Long.MAX_VALUE;

    /** The permits to judge; one for a peek. */
    final int wanted;

    private final int charged;
    private long lagNanos;
    private long fewest;
    private long waitNanos;
    private @Nullable Limit tightest;
    private @Nullable Decision settled;

    Verdict(int permits) {
        wanted = Math.max(1, permits);
        charged = permits;
    }

    /** Starts over, for a clock that reads {@code lagNanos} behind the time that the key has already seen. */
    Verdict begin(long lagNanos) {
        this.lagNanos = lagNanos;
        fewest = Long.MAX_VALUE;
        waitNanos = 0;
        return this;
    }

    /** Adds one window, longest first, with the wait until it has the wanted permits. */
    void window(Limit limit, long available, long waitNanos) {
        if (available < fewest) {
            fewest = available;
            tightest = limit;
        }
        this.waitNanos = Math.max(this.waitNanos, waitNanos);
    }

    /** Overrules the windows. */
    void settle(Decision decision) {
        settled = decision;
    }

    boolean allowed() {
        return waitNanos == 0;
    }

    /** Whether this request, if it is let stand, takes permits. */
    boolean charges() {
        return allowed() && charged > 0;
    }

    /** Whether a request for one permit would be allowed. */
    boolean hasRoom() {
        return fewest > 0;
    }

    Decision decision() {
        if (settled != null) {
            return settled;
        }
        if (allowed()) {
            return Decision.allow(fewest - charged, tightest);
        }
        return waitNanos == NEVER
                ? Decision.never(fewest, tightest)
                : Decision.refuse(fewest, Duration.ofNanos(waitNanos).plusNanos(lagNanos), tightest);
    }
}

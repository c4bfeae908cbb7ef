package io.slidelog;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** A plain, single-threaded model of a limiter. Time is passed in, and must not step back. */
public abstract class Reference {
    private final List<Limit> limits;

    Reference(List<Limit> limits) {
        this.limits = limits.stream()
                .sorted(Comparator.comparing(Limit::window).reversed())
                .toList();
    }

    /** The most that one request can get. */
    long most(Limit limit) {
        return limit.permits();
    }

    /** The permits that the key has under one limit at {@code now}, if nothing more is charged until then. */
    abstract long available(long key, Limit limit, long now);

    abstract void charge(long key, List<Limit> limits, int permits, long now);

    public abstract void reset(long key);

    /** Whether the key is no different from a new one. */
    public final boolean isIdle(long key, long now) {
        return limits.stream().allMatch(limit -> available(key, limit, now) == most(limit));
    }

    /** Decides on {@code permits}; zero is a peek. */
    public final Decision decide(long key, int permits, long now) {
        Limit tightest = limits.get(0);
        for (Limit limit : limits) {
            if (available(key, limit, now) < available(key, tightest, now)) {
                tightest = limit;
            }
        }
        long remaining = available(key, tightest, now);
        int needed = Math.max(1, permits);
        if (limits.stream().anyMatch(limit -> needed > most(limit))) {
            return Decision.never(remaining, tightest);
        }
        if (needed > remaining) {
            return Decision.refuse(remaining, Duration.ofNanos(shortestWait(key, needed, now)), tightest);
        }
        if (permits > 0) {
            charge(key, limits, permits, now);
        }
        return Decision.allow(remaining - permits, tightest);
    }

    /** By search, so that it shares no formula with the code under test. */
    private long shortestWait(long key, int needed, long now) {
        long enough = 1;
        while (!fits(key, needed, now + enough)) {
            enough *= 2;
        }
        long tooShort = enough / 2;
        while (enough - tooShort > 1) {
            long middle = (enough + tooShort) >>> 1;
            if (fits(key, needed, now + middle)) {
                enough = middle;
            } else {
                tooShort = middle;
            }
        }
        return enough;
    }

    private boolean fits(long key, int needed, long then) {
        for (Limit limit : limits) {
            if (available(key, limit, then) < needed) {
                return false;
            }
        }
        return true;
    }
}

package io.slidelog.bench.workload;

import io.slidelog.Limit;
import java.time.Duration;

/** A stream of keys, and the limit and starting state that go with it. */
public enum Workload {
    /** The headline. */
    UNIFORM("Random IPv4 addresses, which almost never repeat, on a new limiter."),
    /** Every client's second request. */
    RETURNING("The keys of uniform again, on a limiter that has just seen them once."),
    /** A few heavy clients and a long tail. */
    ZIPF("100,000 clients of Zipf popularity (exponent 1), on a new limiter. The busiest are mostly refused."),
    /** Threads read one key. */
    HOT("One key on a new limiter, so nearly every request is refused."),
    /** Threads fight to write one key. */
    HOT_OPEN("One key on a new limiter of 65,000 per millisecond, so nearly every request is allowed and written."),
    /** Keys keep expiring. */
    CHURN("Clients make two requests on average and never return, on a new limiter with a 10 ms window. "
            + "Every contender pays for evicting them."),
    /** The user's access log. */
    TRACE("An access log's clients in time order, at full speed, on a new limiter. "
            + "A short log is repeated with new clients each time."),
    /** For the sweep over keys. */
    CYCLE("A set number of clients that take turns, on a new limiter."),
    /** For the sweep over patterns. */
    SEQUENTIAL("The keys 0, 1, 2 and so on, on a new limiter."),
    /** For the sweep over patterns. */
    HIGH_BITS("Keys that differ only in their highest bits, on a new limiter."),
    /** For the sweep over patterns. */
    COLLIDING("Keys made to collide under Long.hashCode, SplitMix64, MurmurHash3 and Fibonacci hashing, "
            + "on a new limiter.");

    private final String description;

    Workload(String description) {
        this.description = description;
    }

    /** Its keys and starting state, for readers of a report. */
    public String description() {
        return description;
    }

    /** The limit that it runs under, given the run's. */
    public Limit limit(Limit asked) {
        return switch (this) {
            // A window of a whole millisecond, because Bucket4j's default clock sees nothing finer.
            case HOT_OPEN -> new Limit(65_000, Duration.ofMillis(1));
            case CHURN -> new Limit(asked.permits(), Duration.ofMillis(10));
            default -> asked;
        };
    }
}

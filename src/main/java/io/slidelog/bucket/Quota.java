package io.slidelog.bucket;

import io.slidelog.Limit;
import io.slidelog.internal.Arguments;
import io.slidelog.internal.rule.TokenRate;
import java.time.Duration;

/**
 * The size of one key's bucket.
 *
 * @param limit the rate at which it refills
 * @param burst the permits in a full bucket: at least 1, and no more than refill in about 18 years
 */
public record Quota(Limit limit, long burst) {
    /** Checks the burst's range. */
    public Quota {
        burst = new TokenRate(Arguments.notNull("limit", limit), burst).burst();
    }

    /** So many permits per window, with a burst of as many. */
    public static Quota of(long permits, Duration window) {
        return new Quota(new Limit(permits, window), permits);
    }

    /** The same rate with another burst. */
    public Quota withBurst(long burst) {
        return new Quota(limit, burst);
    }
}

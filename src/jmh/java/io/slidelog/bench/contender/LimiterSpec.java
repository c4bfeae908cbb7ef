package io.slidelog.bench.contender;

import io.slidelog.Limit;
import java.util.List;

/**
 * What a limiter is built for. Every contender is told the same.
 *
 * @param limits that all hold at once; the first has the longest window
 * @param onlyTry whether it will be asked nothing but yes or no, and only of {@code long} keys
 * @param keys how many it will see. Unless {@code presized}, only the floor, which cannot grow, may look at this.
 * @param maxKeys the most that it may track; zero for no bound
 * @param evicting whether keys will expire, so that a peer with no eviction of its own needs a sweep
 */
public record LimiterSpec(
        List<Limit> limits, boolean onlyTry, int keys, boolean presized, int maxKeys, boolean evicting) {
    /** For a library whose limiter has a single window. */
    Limit onlyLimit() {
        if (limits.size() > 1) {
            throw new UnsupportedOperationException("it cannot keep several limits at once");
        }
        return limits.get(0);
    }

    long longestWindowNanos() {
        return limits.get(0).window().toNanos();
    }
}

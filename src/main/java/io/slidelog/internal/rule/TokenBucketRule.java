package io.slidelog.internal.rule;

import io.slidelog.internal.rule.TokenRate.FullAt;
import java.util.Arrays;

/**
 * The token bucket. A bucket's state is the instant at which it is full again. A word holds that in the ticks of {@link
 * TokenRate}. Several limits, or ticks too fine for a word, take two cells for each bucket.
 */
public final class TokenBucketRule extends CounterRule {
    /** A full table is searched for keys that expired early at most this often per refill. */
    private static final int SEARCHES_PER_REFILL = 64;

    private final TokenRate[] rates;
    private final boolean inWord;
    private final long ticksPerNano;
    private final long ticksPerPermit;
    private final long burstTicks;

    /** With a burst of zero, each bucket holds its limit. */
    public TokenBucketRule(LimitSet limits, long burst) {
        rates = new TokenRate[limits.count()];
        Arrays.setAll(rates, i -> new TokenRate(limits.limit(i), burst == 0 ? limits.permits(i) : burst));
        ticksPerPermit = rates[0].ticksPerPermit();
        inWord = rates.length == 1 && ticksPerPermit < SPAN / rates[0].burst();
        ticksPerNano = inWord ? rates[0].ticksPerNano() : 1;
        burstTicks = inWord ? ticksPerPermit * rates[0].burst() : 0;
    }

    @Override
    protected long left(long[] cells, long word, LimitSet limits, int window, long now) {
        return cells == IN_WORD
                ? (burstTicks - Math.max(0, word - now * ticksPerNano)) / ticksPerPermit
                : rates[window].available(bucket(cells, window), now);
    }

    @Override
    protected long waitNanos(long[] cells, long word, LimitSet limits, int window, long now, int wanted) {
        if (cells != IN_WORD) {
            return rates[window].waitNanos(bucket(cells, window), now, wanted);
        }
        long missingTicks = word - now * ticksPerNano + wanted * ticksPerPermit - burstTicks;
        return missingTicks <= 0 ? 0 : wordExpiry(missingTicks);
    }

    private static FullAt bucket(long[] cells, int window) {
        return new FullAt(cells[2 * window], cells[2 * window + 1]);
    }

    @Override
    public long horizonNanos() {
        return SPAN / ticksPerNano;
    }

    @Override
    public long longestLifeNanos() {
        return rates[0].refillNanos(rates[0].burst());
    }

    @Override
    public long shortestLifeNanos() {
        return Math.max(rates[0].refillNanos(1), longestLifeNanos() / SEARCHES_PER_REFILL);
    }

    @Override
    public long lastExpired(long elapsed) {
        return elapsed * ticksPerNano;
    }

    @Override
    public long ageing(long nanos) {
        return nanos * ticksPerNano;
    }

    @Override
    public long wordExpiry(long word) {
        return (word + ticksPerNano - 1) / ticksPerNano;
    }

    @Override
    public long chargeWord(long word, long elapsed, int permits) {
        return inWord ? Math.max(word, elapsed * ticksPerNano) + permits * ticksPerPermit : NEEDS_CELLS;
    }

    @Override
    public long[] unpack(long word, long base) {
        long[] cells = new long[2 * rates.length];
        Arrays.setAll(cells, i -> i % 2 == 0 ? base + word / ticksPerNano : word % ticksPerNano);
        return cells;
    }

    @Override
    public long[] charge(long[] cells, long now, int permits) {
        long[] charged = new long[cells.length];
        for (int i = 0; i < rates.length; i++) {
            FullAt fullAt = rates[i].charge(bucket(cells, i), now, permits);
            charged[2 * i] = fullAt.nanos();
            charged[2 * i + 1] = fullAt.ticks();
        }
        return charged;
    }

    @Override
    public long[] refund(long[] cells, long chargedAt, int permits) {
        throw new UnsupportedOperationException("a bucket cannot tell how much of a charge it has already refilled");
    }

    @Override
    public long expiry(long[] cells) {
        long latest = bucket(cells, 0).ceiling();
        for (int i = 1; i < rates.length; i++) {
            latest = Nanos.later(latest, bucket(cells, i).ceiling());
        }
        return latest;
    }
}

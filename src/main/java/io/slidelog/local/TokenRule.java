package io.slidelog.local;

import io.slidelog.internal.TokenRate;
import io.slidelog.internal.TokenRate.FullAt;
import java.util.Arrays;

/**
 * The token bucket. A word is the instant at which the bucket is full again, in the ticks of {@link TokenRate}. Several
 * limits, or a rate whose ticks are too fine for a word, go to an account per key.
 */
final class TokenRule extends Rule {
    /** A full table is searched for keys that expired early at most this often per window. */
    private static final int SEARCHES_PER_WINDOW = 64;

    private final Windows windows;
    private final TokenRate[] rates;
    private final boolean inWord;
    private final long ticksPerPermit;
    private final long burstTicks;

    private TokenRule(Windows windows, TokenRate[] rates, boolean inWord) {
        super(
                inWord ? rates[0].ticksPerNano() : 1,
                Arrays.stream(rates).mapToLong(TokenRate::burst).min().orElseThrow(),
                rates[0].refillNanos(rates[0].burst()),
                Math.max(rates[0].refillNanos(1), rates[0].refillNanos(rates[0].burst()) / SEARCHES_PER_WINDOW));
        this.windows = windows;
        this.rates = rates;
        this.inWord = inWord;
        ticksPerPermit = rates[0].ticksPerPermit();
        burstTicks = inWord ? ticksPerPermit * rates[0].burst() : 0;
    }

    /** With a burst of zero, each bucket holds its limit. */
    static TokenRule of(Windows windows, long burst) {
        TokenRate[] rates = Arrays.stream(windows.limits)
                .map(limit -> new TokenRate(limit, burst == 0 ? limit.permits() : burst))
                .toArray(TokenRate[]::new);
        return new TokenRule(windows, rates, rates.length == 1 && rates[0].ticksPerPermit() < SPAN / rates[0].burst());
    }

    @Override
    long charge(long word, long elapsed, int permits) {
        if (!inWord) {
            return blank(elapsed);
        }
        long now = elapsed * scale;
        long fullAt = Math.max(word, now) + permits * ticksPerPermit;
        return fullAt - now <= burstTicks ? fullAt : REFUSED;
    }

    @Override
    boolean forgetsTime() {
        return true;
    }

    @Override
    Account account(long word, long base) {
        FullAt[] buckets = new FullAt[rates.length];
        Arrays.fill(buckets, new FullAt(base + word / scale, word % scale));
        return new Buckets(buckets);
    }

    private final class Buckets implements Account {
        private final FullAt[] buckets;

        Buckets(FullAt[] buckets) {
            this.buckets = buckets;
        }

        @Override
        public void judge(long now, Verdict verdict) {
            for (int i = 0; i < rates.length; i++) {
                TokenRate rate = rates[i];
                long waitNanos =
                        verdict.wanted > rate.burst() ? Verdict.NEVER : rate.waitNanos(buckets[i], now, verdict.wanted);
                verdict.window(windows.limits[i], rate.available(buckets[i], now), waitNanos);
            }
        }

        @Override
        public Account charge(long now, int permits) {
            FullAt[] charged = new FullAt[rates.length];
            Arrays.setAll(charged, i -> rates[i].charge(buckets[i], now, permits));
            return new Buckets(charged);
        }

        @Override
        public long expiry() {
            long latest = buckets[0].ceiling();
            for (FullAt bucket : buckets) {
                latest = Nanos.later(latest, bucket.ceiling());
            }
            return latest;
        }
    }
}

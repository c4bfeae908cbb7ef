package io.slidelog.local;

import java.util.Arrays;

/**
 * The fixed window. A word is {@code lastNanosecond × scale + count}, where the scale is the limit rounded up to a
 * power of two. Several limits, or a window and limit too large for one word, go to an account per key.
 */
final class CounterRule extends Rule {
    private final Windows windows;
    private final boolean inWord;

    private CounterRule(Windows windows, long scale, boolean inWord) {
        super(inWord ? scale : 1, windows.fewestPermits, windows.nanos[0], windows.nanos[0]);
        this.windows = windows;
        this.inWord = inWord;
    }

    static CounterRule of(Windows windows) {
        long scale = Long.highestOneBit(2 * windows.permits[0] - 1);
        return new CounterRule(windows, scale, windows.limits.length == 1 && windows.nanos[0] < SPAN / scale);
    }

    @Override
    long charge(long word, long elapsed, int permits) {
        if (!inWord) {
            return blank(elapsed);
        }
        if (word <= elapsed * scale) {
            return (elapsed + longestLifeNanos - 1) * scale + permits;
        }
        return count(word) + permits <= mostPermits ? word + permits : REFUSED;
    }

    private long count(long word) {
        return ((word - 1) & (scale - 1)) + 1;
    }

    @Override
    Account account(long word, long base) {
        long[] ends = new long[windows.limits.length];
        long[] counts = new long[ends.length];
        Arrays.fill(ends, base + (word + scale - 1) / scale);
        counts[0] = word == 0 ? 0 : count(word);
        return new Counters(ends, counts);
    }

    private final class Counters implements Account {
        private final long[] ends;
        private final long[] counts;

        Counters(long[] ends, long[] counts) {
            this.ends = ends;
            this.counts = counts;
        }

        private boolean isOpen(int window, long now) {
            return ends[window] - now > 0;
        }

        @Override
        public void judge(long now, Verdict verdict) {
            for (int i = 0; i < ends.length; i++) {
                long available = windows.permits[i] - (isOpen(i, now) ? counts[i] : 0);
                long waitNanos = verdict.wanted <= available ? 0 : ends[i] - now;
                verdict.window(
                        windows.limits[i], available, verdict.wanted > windows.permits[i] ? Verdict.NEVER : waitNanos);
            }
        }

        @Override
        public Account charge(long now, int permits) {
            Counters charged = new Counters(new long[ends.length], new long[ends.length]);
            for (int i = 0; i < ends.length; i++) {
                boolean open = isOpen(i, now);
                charged.ends[i] = open ? ends[i] : now + windows.nanos[i];
                charged.counts[i] = (open ? counts[i] : 0) + permits;
            }
            return charged;
        }

        @Override
        public long expiry() {
            return Arrays.stream(ends).reduce(ends[0], Nanos::later);
        }
    }
}

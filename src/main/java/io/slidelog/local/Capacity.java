package io.slidelog.local;

import io.slidelog.Decision;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The places under {@code maxKeys}, and the answer to a key that finds none. Without a bound it counts nothing. */
final class Capacity {
    private static final long WARNING_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);

    final boolean bounded;
    private final long maxKeys;
    private final WhenFull whenFull;
    private final AtomicLong taken = new AtomicLong();
    private final AtomicLong overflows = new AtomicLong();
    private final AtomicLong warnedAt = new AtomicLong();

    Capacity(Settings settings) {
        maxKeys = settings.maxKeys();
        whenFull = settings.whenFull();
        bounded = maxKeys != Settings.UNBOUNDED;
    }

    boolean isFull() {
        return bounded && taken.get() >= maxKeys;
    }

    /** Takes a place if one is free. */
    boolean tryTake() {
        return !bounded || taken.getAndUpdate(n -> n < maxKeys ? n + 1 : n) < maxKeys;
    }

    /** Gives places back, or with a positive {@code change} takes them whether or not they are free. */
    void adjust(long change) {
        if (bounded && change != 0) {
            taken.addAndGet(change);
        }
    }

    long overflowCount() {
        return overflows.get();
    }

    /** Counts a request that found no place, warns at most once a minute, and says whether it passes. */
    boolean overflow(long now) {
        long count = overflows.incrementAndGet();
        long last = warnedAt.get();
        if ((count == 1 || now - last >= WARNING_GAP_NANOS) && warnedAt.compareAndSet(last, now)) {
            String fate = whenFull == WhenFull.ALLOW ? "pass without a limit" : "are refused";
            System.getLogger("io.slidelog")
                    .log(
                            Level.WARNING,
                            "maxKeys (" + maxKeys + ") is reached: new keys " + fate + "; " + count + " so far");
        }
        return whenFull == WhenFull.ALLOW;
    }

    /**
     * The detailed form of {@link #overflow}. A peek, and a request that no limit could allow, are not counted.
     *
     * @param asNewKey what a key with nothing spent would be told
     * @param roomAt the earliest that a tracked key can expire
     */
    Decision overflow(int permits, Decision asNewKey, long now, long roomAt) {
        if (!asNewKey.allowed()) {
            return asNewKey;
        }
        boolean passes = permits == AbstractLimiter.PEEK ? whenFull == WhenFull.ALLOW : overflow(now);
        Duration wait = Duration.ofNanos(Math.max(1, roomAt - now));
        return passes ? asNewKey : Decision.refuse(0, wait, asNewKey.limit().orElse(null));
    }
}

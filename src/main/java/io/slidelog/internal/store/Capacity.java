package io.slidelog.internal.store;

import io.slidelog.Decision;
import io.slidelog.internal.rule.Gauge;
import io.slidelog.internal.rule.Operation;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The places under {@code maxKeys}, and the answer to a key that finds none. Without a bound it counts nothing. */
public final class Capacity {
    private static final long WARNING_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** Whether there is a {@code maxKeys}. */
    public final boolean bounded;

    private final long maxKeys;
    private final boolean passesWhenFull;
    private final AtomicLong taken = new AtomicLong();
    private final LongAdder overflows = new LongAdder();
    private final AtomicReference<@Nullable Long> warnedAt = new AtomicReference<>();

    Capacity(StoreSettings settings) {
        maxKeys = settings.maxKeys();
        passesWhenFull = settings.passesWhenFull();
        bounded = maxKeys != StoreSettings.UNBOUNDED;
    }

    /** Whether a new key would find no place. */
    public boolean isFull() {
        return bounded && taken.get() >= maxKeys;
    }

    /** Takes a place if one is free. */
    public boolean tryTake() {
        return !bounded || taken.getAndUpdate(n -> n < maxKeys ? n + 1 : n) < maxKeys;
    }

    /** Gives places back, or with a positive {@code change} takes them whether or not they are free. */
    public void adjust(long change) {
        if (bounded && change != 0) {
            taken.addAndGet(change);
        }
    }

    /** The requests that found no place. */
    public long overflowCount() {
        return overflows.sum();
    }

    /**
     * Answers a request that found no place. It is counted, unless it is a peek or one that no limit could allow.
     *
     * @param asNewKey what a key with nothing spent would be told
     * @param roomInNanos how long it is until a tracked key can expire
     */
    public Decision overflow(Operation operation, Decision asNewKey, long now, long roomInNanos) {
        if (asNewKey.allowed() && operation.charges()) {
            overflows.increment();
            warn(now);
        }
        if (passesWhenFull || !asNewKey.allowed()) {
            return asNewKey;
        }
        return operation.wantsDetails()
                ? Decision.refuse(
                        0,
                        Duration.ofNanos(Math.max(1, roomInNanos)),
                        asNewKey.limit().orElse(null))
                : Gauge.NO;
    }

    @SuppressWarnings("PrimitiveAtomicReference") // It is compared with the very box that was read.
    private void warn(long now) {
        Long last = warnedAt.get();
        if ((last == null || now - last >= WARNING_GAP_NANOS) && warnedAt.compareAndSet(last, now)) {
            String fate = passesWhenFull ? "pass without a limit" : "are refused";
            String message = "maxKeys (" + maxKeys + ") is reached: new keys " + fate + "; " + overflows + " so far";
            System.getLogger("io.slidelog").log(Level.WARNING, message);
        }
    }
}

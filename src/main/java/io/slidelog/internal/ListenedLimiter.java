package io.slidelog.internal;

import io.slidelog.RateLimiter;
import io.slidelog.RefusalListener;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tells listeners of another limiter's refusals. A builder adds this wrapper only when it has a listener, so that other
 * limiters pay nothing, and extends it to implement the builder's own kind of limiter.
 */
public class ListenedLimiter extends ObservedLimiter {
    private final RefusalListener[] listeners;
    private final AtomicLong failures = new AtomicLong();

    /** The listeners are called in this order. One that throws does not stop the next. */
    public ListenedLimiter(RateLimiter limiter, List<RefusalListener> listeners) {
        super(limiter);
        this.listeners = listeners.toArray(RefusalListener[]::new);
    }

    @Override
    protected final void answered(long key, boolean allowed) {
        if (!allowed) {
            refused(key);
        }
    }

    @Override
    protected final void answered(String key, boolean allowed) {
        if (!allowed) {
            refused(key);
        }
    }

    private void refused(Object key) {
        for (RefusalListener listener : listeners) {
            try {
                listener.onRefusal(key);
            } catch (Throwable e) {
                report(listener, e);
            }
        }
    }

    /** Logs the 1st, 2nd, 4th, 8th... failure, so that a flood of refusals is no flood in the log. */
    private void report(RefusalListener listener, Throwable failure) {
        long count = failures.incrementAndGet();
        if (Long.bitCount(count) == 1) {
            String message = "The refusal listener " + listener.getClass().getName()
                    + " threw, which changed no answer. Failures of this limiter's listeners so far: " + count;
            System.getLogger("io.slidelog").log(Level.WARNING, message, failure);
        }
    }
}

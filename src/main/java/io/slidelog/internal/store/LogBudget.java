package io.slidelog.internal.store;

import java.lang.System.Logger.Level;
import java.lang.ref.WeakReference;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * The memory that the long logs of several limiters may take together. A bound on keys is no bound on bytes, because a
 * log grows with its limit. The limiters share one budget, as they share the heap, so that a busy one can use what the
 * others leave.
 */
public final class LogBudget {
    /** It is never spent, and counts nothing. */
    public static final LogBudget NONE = new LogBudget(Long.MAX_VALUE);

    /** A quarter of the largest heap, for all the limiters of this process that prefer an early refusal to a crash. */
    public static final LogBudget HEAP = new LogBudget(Runtime.getRuntime().maxMemory() / 4);

    /** Whatever keeps logs. */
    public interface Spender {
        /** The bytes that its logs take, beyond the little that every key may have. */
        long logBytes();
    }

    /** Whether it can be spent. */
    public final boolean bounded;

    private final long mostBytes;
    private final Queue<WeakReference<Spender>> spenders = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean warned = new AtomicBoolean();

    /** With nothing spent. */
    public LogBudget(long mostBytes) {
        this.mostBytes = mostBytes;
        bounded = mostBytes != Long.MAX_VALUE;
    }

    /** Counts a spender until the collector takes it. */
    public void count(Spender spender) {
        if (bounded) {
            spenders.removeIf(each -> each.refersTo(null));
            spenders.add(new WeakReference<>(spender));
        }
    }

    /** What the spenders take now. */
    public long spentBytes() {
        long bytes = 0;
        for (WeakReference<Spender> each : spenders) {
            Spender spender = each.get();
            bytes += spender == null ? 0 : spender.logBytes();
        }
        return bytes;
    }

    /** Whether logs must stop growing. It asks every spender, so call it only before a large allocation. */
    public boolean isSpent() {
        boolean spent = bounded && spentBytes() >= mostBytes;
        if (spent && !warned.get() && warned.compareAndSet(false, true)) {
            String message = "The logs of busy clients have filled their " + (mostBytes >> 20)
                    + " MB of the heap. While that lasts, every limit holds, but a permit may return up to a quarter of"
                    + " its window late. A larger heap keeps the logs exact.";
            System.getLogger("io.slidelog").log(Level.WARNING, message);
        }
        return spent;
    }
}

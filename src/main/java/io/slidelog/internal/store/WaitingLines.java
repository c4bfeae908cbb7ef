package io.slidelog.internal.store;

import io.slidelog.Decision;
import io.slidelog.internal.Arguments;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves the callers who wait for one key's permits in the order in which they came.
 *
 * <p>A key's line is a fair lock. Only its holder asks the limiter, and it keeps the lock while it sleeps, so everyone
 * behind it sleeps too until their turn comes. Calls that do not wait never look here, and so may overtake the line.
 */
public final class WaitingLines {
    /** Asks and sleeps, as one caller alone would. */
    public interface Turn {
        /** Returns whether the permits were taken within {@code timeout}. */
        boolean take(Duration timeout) throws InterruptedException;
    }

    private static final class Line {
        final ReentrantLock turn = new ReentrantLock(true);
        volatile @Nullable Thread first;

        /** Changed only inside the map's {@code compute}. */
        int callers;
    }

    private final ConcurrentMap<Long, Line> lines = new ConcurrentHashMap<>();

    WaitingLines() {}

    /**
     * Takes a turn once everyone who came earlier has had theirs. Returns false if that is not within {@code timeout}.
     *
     * @param outlook what the request would be told now, without a charge
     */
    public boolean await(long key, Duration timeout, Supplier<Decision> outlook, Turn turn)
            throws InterruptedException {
        if (Arguments.notNull("timeout", timeout).isNegative()) {
            throw new IllegalArgumentException("timeout must be zero or more, but was " + timeout);
        }
        long start = System.nanoTime();
        if (!lines.containsKey(key) && turn.take(Duration.ZERO)) {
            return true;
        }
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (outlook.get()
                .retryAfter()
                .filter(wait -> wait.compareTo(timeout) <= 0)
                .isEmpty()) {
            return false;
        }
        long budgetNanos = TimeUnit.NANOSECONDS.convert(timeout);
        Line line = join(key);
        try {
            if (!line.turn.tryLock(budgetNanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS)) {
                return false;
            }
            try {
                line.first = Thread.currentThread();
                return turn.take(Duration.ofNanos(Math.max(0, budgetNanos - (System.nanoTime() - start))));
            } finally {
                line.first = null;
                line.turn.unlock();
            }
        } finally {
            lines.computeIfPresent(key, (unused, same) -> --same.callers == 0 ? null : same);
        }
    }

    private Line join(long key) {
        return lines.compute(key, (unused, existing) -> {
            Line line = existing == null ? new Line() : existing;
            line.callers++;
            return line;
        });
    }

    /** Lets the key's first waiter ask again, because its permits may have come back early. */
    void wake(long key) {
        Line line = lines.isEmpty() ? null : lines.get(key);
        if (line != null) {
            LockSupport.unpark(line.first);
        }
    }

    void wakeAll() {
        lines.keySet().forEach(this::wake);
    }
}

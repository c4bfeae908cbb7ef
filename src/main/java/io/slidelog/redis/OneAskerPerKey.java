package io.slidelog.redis;

import io.slidelog.Decision;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Waits for permits without a stampede. Callers who want the same, and have been refused once, stand in a line, and only
 * the first asks Redis. Otherwise each permit that comes back would cost one call per waiter.
 */
final class OneAskerPerKey {
    /** The first in line asks at least this often, since a reset, a refund or a new limit can end its wait early. */
    private static final long LONGEST_SLEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final class Line {
        final ReentrantLock first = new ReentrantLock(true);

        /** When the latest refusal said that the permits would be there. */
        volatile Deadline ready = Deadline.in(0);

        /** Changed only inside the map's compute. */
        int waiters;
    }

    private final Map<Object, Line> lines = new ConcurrentHashMap<>();

    /** Does what {@link io.slidelog.RateLimiter#acquire} promises. Equal {@code wish}es share a line. */
    boolean acquire(Object wish, Supplier<Decision> attempt, Duration timeout) throws InterruptedException {
        if (timeout == null || timeout.isNegative()) {
            throw new IllegalArgumentException("timeout must be zero or more, but was " + timeout);
        }
        Deadline end = Deadline.in(Math.min(TimeUnit.NANOSECONDS.convert(timeout), Long.MAX_VALUE / 2));
        requireUninterrupted();
        Decision decision = attempt.get();
        if (decision.allowed()
                || decision.retryAfter().isEmpty()
                || readyAt(decision).isAfter(end)) {
            return decision.allowed();
        }
        Line line = lines.compute(wish, (any, known) -> {
            Line joined = known == null ? new Line() : known;
            joined.waiters++;
            return joined;
        });
        try {
            line.ready = readyAt(decision);
            return line.first.tryLock(end.nanosLeft(), TimeUnit.NANOSECONDS) && askAsFirst(line, attempt, end);
        } finally {
            lines.computeIfPresent(wish, (any, left) -> --left.waiters == 0 ? null : left);
        }
    }

    private static boolean askAsFirst(Line line, Supplier<Decision> attempt, Deadline end) throws InterruptedException {
        try {
            while (!line.ready.isAfter(end)) {
                LockSupport.parkNanos(Math.min(line.ready.nanosLeft(), LONGEST_SLEEP_NANOS));
                requireUninterrupted();
                Decision decision = attempt.get();
                line.ready = readyAt(decision);
                if (decision.allowed() || decision.retryAfter().isEmpty()) {
                    return decision.allowed();
                }
            }
            return false;
        } finally {
            line.first.unlock();
        }
    }

    private static Deadline readyAt(Decision decision) {
        return Deadline.in(TimeUnit.NANOSECONDS.convert(decision.retryAfter().orElse(Duration.ZERO)));
    }

    private static void requireUninterrupted() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }
}

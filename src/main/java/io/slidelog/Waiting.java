package io.slidelog;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** The one waiting loop: ask, sleep for as long as the refusal says, ask again. The time-out is in real time. */
final class Waiting {
    private Waiting() {}

    static boolean until(Supplier<Decision> attempt, Duration timeout) throws InterruptedException {
        if (timeout == null || timeout.isNegative()) {
            throw new IllegalArgumentException("timeout must be zero or more, but was " + timeout);
        }
        long budgetNanos = TimeUnit.NANOSECONDS.convert(timeout);
        long start = System.nanoTime();
        while (true) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            long leftNanos = budgetNanos - (System.nanoTime() - start);
            Decision decision = attempt.get();
            if (decision.allowed() || decision.retryAfter().isEmpty()) {
                return decision.allowed();
            }
            long waitNanos = TimeUnit.NANOSECONDS.convert(decision.retryAfter().get());
            if (waitNanos > leftNanos) {
                return false;
            }
            LockSupport.parkNanos(waitNanos);
        }
    }
}

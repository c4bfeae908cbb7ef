package io.slidelog.adaptive;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for sections of a few field updates. It is neither fair nor reentrant.
 *
 * <p>A {@code ReentrantLock} parks the loser of a collision and makes the winner wake it, and those two system calls
 * cost far more than the section they guard. Here the loser stays off the lock's cache line for some microseconds, which
 * is nothing beside a remote call, and nobody is woken, so unlocking is one store. A holder that was descheduled, or has
 * a long queue to reject, is waited for in short sleeps.
 */
final class BackoffLock {
    private static final int SPINS_PER_TRY = 128;
    private static final int TRIES_BEFORE_SLEEP = 8;
    private static final long SLEEP_NANOS = 50_000;

    private final AtomicBoolean held = new AtomicBoolean();

    void lock() {
        if (!held.compareAndSet(false, true)) {
            contend();
        }
    }

    void unlock() {
        held.setRelease(false);
    }

    private void contend() {
        boolean interrupted = false;
        int tries = 0;
        do {
            if (tries < TRIES_BEFORE_SLEEP) {
                tries++;
                for (int i = 0; i < SPINS_PER_TRY; i++) {
                    Thread.onSpinWait();
                }
            } else {
                interrupted |= Thread.interrupted(); // Or the sleep would end at once.
                LockSupport.parkNanos(this, SLEEP_NANOS);
            }
        } while (held.get() || !held.compareAndSet(false, true));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}

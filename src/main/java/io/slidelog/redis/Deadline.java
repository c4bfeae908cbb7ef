package io.slidelog.redis;

import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The reading of {@link System#nanoTime} at which a call stops waiting. */
record Deadline(long nanos) {
    static Deadline in(long nanos) {
        return new Deadline(System.nanoTime() + nanos);
    }

    long nanosLeft() {
        return nanos - System.nanoTime();
    }

    boolean passed() {
        return nanosLeft() <= 0;
    }

    boolean isAfter(Deadline other) {
        return nanos - other.nanos > 0;
    }

    /** Waits through an interrupt, and keeps it: giving up on a command that was sent would lose permits it charged. */
    <T> T await(Future<T> future) throws ExecutionException, TimeoutException {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return future.get(nanosLeft(), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (CancellationException e) {
                    throw new ExecutionException(e);
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}

package io.slidelog.upstream;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Runs a task later, and never on the caller's stack. Only asynchronous calls that have to wait need it. */
@FunctionalInterface
interface Timer {
    /** Borrows the timer and the pool that {@link CompletableFuture} shares across the JVM. */
    @SuppressWarnings("FutureReturnValueIgnored") // The tasks hand their outcome to futures of their own.
    Timer SHARED = (delayNanos, task) -> {
        CompletableFuture<Boolean> due = new CompletableFuture<>();
        due.thenRunAsync(task);
        if (delayNanos > 0) {
            due.completeOnTimeout(true, delayNanos, TimeUnit.NANOSECONDS);
        } else {
            due.complete(true);
        }
        return due;
    };

    /** Returns a future that serves only to cancel the task. */
    Future<?> schedule(long delayNanos, Runnable task);
}

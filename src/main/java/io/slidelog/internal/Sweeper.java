package io.slidelog.internal;

import java.lang.System.Logger.Level;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** One daemon thread that repeats a task until closed. A task that throws is logged and runs again. */
public final class Sweeper implements AutoCloseable {
    private final ScheduledExecutorService executor = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "slidelog-sweeper");
        thread.setDaemon(true);
        return thread;
    });

    /** Starts the thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
    public Sweeper(long periodNanos, Runnable task) {
        executor.scheduleWithFixedDelay(() -> run(task), periodNanos, periodNanos, TimeUnit.NANOSECONDS);
    }

    private static void run(Runnable task) {
        try {
            task.run();
        } catch (Throwable e) {
            // An executor never runs a task again once it has thrown, and an OutOfMemoryError is when a sweep helps
            // most.
            report(e);
        }
    }

    private static void report(Throwable failure) {
        try {
            System.getLogger("io.slidelog").log(Level.WARNING, "A sweep failed", failure);
        } catch (Throwable alsoFailed) {
            // There may be no memory to log with either. The next failure is reported if there is by then.
        }
    }

    /** Stops the thread; a sweep under way finishes first. Safe to repeat, from any thread. */
    @Override
    public void close() {
        executor.shutdown();
    }
}

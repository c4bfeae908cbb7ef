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
        } catch (RuntimeException e) {
            System.getLogger("io.slidelog").log(Level.WARNING, "A sweep failed", e);
        }
    }

    /** Stops the thread; a sweep under way finishes first. Safe to repeat, from any thread. */
    @Override
    public void close() {
        executor.shutdown();
    }
}

package io.slidelog.adaptive;

/**
 * Hears what a limiter does, on the thread that did it and outside any lock, so events from different threads may come
 * together or out of order. What it throws is counted in {@link Snapshot#observerFailures} and goes no further.
 */
public interface Observer {
    /** The limit moved. */
    default void onLimitChanged(int from, int to) {}

    /** A call got no permit. */
    default void onRejected(String partition, Rejection reason) {}

    /** A permit was completed. The latency leaves out any time in the queue. */
    default void onCompleted(String partition, Outcome outcome, long latencyNanos) {}
}

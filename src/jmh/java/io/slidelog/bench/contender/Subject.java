package io.slidelog.bench.contender;

/** One limiter under measurement. A measuring JVM uses a single implementation, so calls through this are direct. */
public interface Subject extends AutoCloseable {
    /** Takes one permit if there is one. */
    boolean tryAcquire(long key);

    /**
     * Decides each key in order.
     *
     * @param answers room for a batched call's answers, as long as {@code keys}
     * @return how many were allowed
     */
    default int admit(long[] keys, boolean[] answers) {
        int admitted = 0;
        for (long key : keys) {
            if (tryAcquire(key)) {
                admitted++;
            }
        }
        return admitted;
    }

    /** Called between chunks, for a limiter that relies on its user to sweep it from time to time. */
    default void sweepIfDue() {}

    /** Does the eviction that is outstanding, so that putting it off gains nothing. */
    default void evictExpired() {}

    @Override
    default void close() {}
}

package io.slidelog;

import java.time.Duration;
import java.util.List;

/**
 * Limits requests per key. Implementations are safe for any number of threads.
 *
 * <p>Every {@code long} and every string is a valid key; {@code 7} and {@code "7"} are different keys. A refusal
 * charges nothing, and several windows are charged together or not at all. A bad argument throws {@link
 * IllegalArgumentException}.
 */
public interface RateLimiter extends AutoCloseable {
    /** Takes one permit if there is one now. This is the cheapest call. */
    boolean tryAcquire(long key);

    /** As {@link #tryAcquire(long)}. */
    boolean tryAcquire(String key);

    /** Takes {@code permits}, at least 1, if they are all there now, and says what is left or how long to wait. */
    Decision decide(long key, int permits);

    /** As {@link #decide(long, int)}. */
    Decision decide(String key, int permits);

    /** Says whether one permit is there now, and how many are. Charges nothing. */
    Decision peek(long key);

    /** As {@link #peek(long)}. */
    Decision peek(String key);

    /**
     * Takes {@code permits}, sleeping until they are there. Returns false as soon as it is clear that they will not be
     * there within {@code timeout}. Waiters form no queue: a later caller may be served first.
     *
     * @throws InterruptedException if interrupted before or while waiting, in which case nothing is charged
     */
    default boolean acquire(long key, int permits, Duration timeout) throws InterruptedException {
        return Waiting.until(() -> decide(key, permits), timeout);
    }

    /** As {@link #acquire(long, int, Duration)}. */
    default boolean acquire(String key, int permits, Duration timeout) throws InterruptedException {
        return Waiting.until(() -> decide(key, permits), timeout);
    }

    /** Forgets what the key has spent. */
    void reset(long key);

    /** As {@link #reset(long)}. */
    void reset(String key);

    /** The limits that hold for every key, in the order given; empty if this limiter does not tell. */
    default List<Limit> limits() {
        return List.of();
    }

    /** Whether other processes spend the same quota. */
    default boolean isShared() {
        return false;
    }

    /** Stops any thread and connection that this limiter started. Safe to repeat. */
    @Override
    void close();
}

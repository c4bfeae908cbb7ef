package io.slidelog;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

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

    /**
     * As {@link #decide(long, int)}, without blocking the calling thread on a remote store. A limiter that keeps its
     * counts in this process answers at once, and so does this default.
     */
    default CompletableFuture<Decision> decideAsync(long key, int permits) {
        return CompletableFuture.completedFuture(decide(key, permits));
    }

    /** As {@link #decideAsync(long, int)}. */
    default CompletableFuture<Decision> decideAsync(String key, int permits) {
        return CompletableFuture.completedFuture(decide(key, permits));
    }

    /**
     * As {@link #decide(long, int)}, with a receipt by which the charge can be corrected once its real cost is known.
     *
     * @throws UnsupportedOperationException if this limiter cannot take a charge back
     */
    default Hold hold(long key, int permits) {
        throw unsupported("hold");
    }

    /** As {@link #hold(long, int)}. */
    default Hold hold(String key, int permits) {
        throw unsupported("hold");
    }

    /**
     * As {@link #hold(long, int)}, without blocking the calling thread on a remote store. Settling the result does not
     * wait for the store either.
     */
    default CompletableFuture<Hold> holdAsync(long key, int permits) {
        return CompletableFuture.completedFuture(hold(key, permits));
    }

    /** As {@link #holdAsync(long, int)}. */
    default CompletableFuture<Hold> holdAsync(String key, int permits) {
        return CompletableFuture.completedFuture(hold(key, permits));
    }

    /** Says whether one permit is there now, and how many are. Charges nothing. */
    Decision peek(long key);

    /** As {@link #peek(long)}. */
    Decision peek(String key);

    /**
     * Takes {@code permits}, sleeping until they are there. Returns false as soon as it is clear that they will not be
     * there within {@code timeout}. A local limiter serves the waiters of one key in order, though a call that does not
     * wait may overtake them. Other limiters may serve a later waiter first.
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

    /**
     * The same keys and charges, judged by the limits of the named plan. A charge belongs to the key, so a client who
     * changes plan keeps what it has spent. Closing the result closes this limiter.
     *
     * @throws IllegalArgumentException if there is no such plan; the message lists those that there are
     * @throws UnsupportedOperationException if this limiter cannot have plans
     */
    default RateLimiter plan(String name) {
        throw unsupported("plan");
    }

    /**
     * Replaces the limits of this plan while calls go on, and forgets no charge. A call that begins after this one has
     * returned is judged by the new limits. A window longer than any before counts at least the charges that were still
     * remembered.
     *
     * @throws IllegalArgumentException if the list is empty
     * @throws UnsupportedOperationException if this limiter's limits are fixed
     */
    default void changeLimits(List<Limit> limits) {
        throw unsupported("changeLimits");
    }

    /** Whether other processes spend the same quota. */
    default boolean isShared() {
        return false;
    }

    /** Stops any thread and connection that this limiter started. Safe to repeat. */
    @Override
    void close();

    private UnsupportedOperationException unsupported(String call) {
        return new UnsupportedOperationException(getClass().getName() + " does not support " + call
                + "; a LocalLimiter with Design.LOCK_FREE does, and so does a RedisLimiter with the sliding log");
    }
}

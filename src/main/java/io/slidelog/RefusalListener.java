package io.slidelog;

/**
 * Hears who was refused. Give one to a builder's {@code onRefusal}; {@link MostRefused} is one that is ready to use.
 *
 * <p>A listener hears each refused {@code tryAcquire}, {@code decide} and {@code hold}, asynchronous or not, of any plan,
 * and an {@code acquire} once, when it gives up. It hears an outage policy's refusals too, but never a {@code peek}.
 *
 * <p>It runs before the caller has the answer, on the caller's thread or, for an asynchronous call, on whichever thread
 * brings the answer. So it must be safe for many threads, and must not block. Whatever it throws is logged, and changes
 * no answer.
 */
@FunctionalInterface
public interface RefusalListener {
    /**
     * Called once for each refusal.
     *
     * @param key the key as the caller passed it: a {@link Long} or a {@link String}. It may be a secret such as an API
     *     key, so think before you log it
     */
    void onRefusal(Object key);
}

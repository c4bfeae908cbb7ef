package io.slidelog.adaptive;

import org.jspecify.annotations.Nullable;

/**
 * Says what a call's result means. Runs outside any lock. If it throws or returns null, that is counted in {@link
 * Snapshot#classifierFailures}, the call is {@link Outcome#IGNORED}, and the caller still gets the result.
 *
 * @param <T> what the call returns
 */
@FunctionalInterface
public interface Classifier<T extends @Nullable Object> {
    /**
     * Classifies one call.
     *
     * @param result what it returned; null if it failed
     * @param failure what it threw, without any {@code CompletionException} or {@code ExecutionException} around it;
     *     null if it returned
     */
    Outcome classify(@Nullable T result, @Nullable Throwable failure);

    /**
     * Any result is a success. A failure is judged with its causes, so wrapping it changes nothing. The JDK's time-outs
     * ({@code TimeoutException}, {@code SocketTimeoutException}, {@code HttpTimeoutException}, {@code
     * SQLTimeoutException} and {@code InterruptedByTimeoutException}) are overload, an interrupt or cancellation is
     * ignored, another limiter's rejection is a local drop, and any other failure is the dependency's.
     */
    static Classifier<@Nullable Object> standard() {
        return (result, failure) -> failure == null ? Outcome.SUCCESS : FailureKinds.outcomeOf(failure);
    }
}

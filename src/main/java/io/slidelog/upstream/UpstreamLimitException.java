package io.slidelog.upstream;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;

/**
 * A request got no permit: the wait was too long, the queue was full, or too many hosts or methods are in use. The
 * message says which. The server has not seen the request, or has only answered it with 429.
 */
public final class UpstreamLimitException extends IOException {
    private static final long serialVersionUID = 1;

    private final long waitNanos;

    UpstreamLimitException(String message, long waitNanos) {
        super(message);
        this.waitNanos = waitNanos;
    }

    /** The least time until there is room, not counting others who wait for it; empty if that is not known. */
    public Optional<Duration> retryAfter() {
        return waitNanos > 0 ? Optional.of(Duration.ofNanos(waitNanos)) : Optional.empty();
    }
}

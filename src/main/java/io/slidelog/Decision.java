package io.slidelog;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A limiter's answer to one request. */
public final class Decision {
    private final long remaining;
    private final @Nullable Duration retryAfter;
    private final @Nullable Limit limit;
    private final boolean fallback;

    private Decision(long remaining, @Nullable Duration retryAfter, @Nullable Limit limit, boolean fallback) {
        if (remaining < 0) {
            throw new IllegalArgumentException("remaining must be zero or more, but was " + remaining);
        }
        this.remaining = remaining;
        this.retryAfter = retryAfter;
        this.limit = limit;
        this.fallback = fallback;
    }

    /** An allowed request. */
    public static Decision allow(long remaining, @Nullable Limit limit) {
        return new Decision(remaining, Duration.ZERO, limit, false);
    }

    /** A refused request that would be allowed after {@code retryAfter}. */
    public static Decision refuse(long remaining, Duration retryAfter, @Nullable Limit limit) {
        if (retryAfter == null || retryAfter.isNegative() || retryAfter.isZero()) {
            throw new IllegalArgumentException("retryAfter must be more than zero, but was " + retryAfter);
        }
        return new Decision(remaining, retryAfter, limit, false);
    }

    /** A refused request that asks for more than the limit can ever give. */
    public static Decision never(long remaining, @Nullable Limit limit) {
        return new Decision(remaining, null, limit, false);
    }

    /** The same answer, marked as one that an outage policy gave. */
    public Decision asFallback() {
        return new Decision(remaining, retryAfter, limit, true);
    }

    /** Whether the request may go ahead. */
    public boolean allowed() {
        return retryAfter != null && retryAfter.isZero();
    }

    /** The permits that the key has left after this call, in the window that has the fewest. */
    public long remaining() {
        return remaining;
    }

    /**
     * Zero if allowed, and empty if no wait can ever help. Otherwise the same request succeeds after exactly this long,
     * if nobody else takes the permits.
     */
    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }

    /** The limit that {@link #remaining()} speaks of; of several with equally few left, the one with the longest window. */
    public Optional<Limit> limit() {
        return Optional.ofNullable(limit);
    }

    /**
     * Whether an outage policy answered because the store could not. The shared quota was then neither read nor
     * charged, so {@link #remaining()} should not be shown to a client. {@link #equals} ignores this mark.
     */
    public boolean isFallback() {
        return fallback;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Decision that
                && remaining == that.remaining
                && Objects.equals(retryAfter, that.retryAfter)
                && Objects.equals(limit, that.limit);
    }

    @Override
    public int hashCode() {
        return Objects.hash(remaining, retryAfter, limit);
    }

    @Override
    public String toString() {
        String verdict = allowed() ? "allowed" : retryAfter == null ? "refused for good" : "refused for " + retryAfter;
        return verdict + ", " + remaining + " remaining" + (limit == null ? "" : " of " + limit);
    }
}

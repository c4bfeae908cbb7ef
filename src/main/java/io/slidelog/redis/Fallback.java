package io.slidelog.redis;

import io.slidelog.Decision;
import io.slidelog.RateLimiter;
import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The user's policy for calls that Redis did not answer, and their count. */
final class Fallback {
    private static final long WARNING_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Quota quota;
    private final WhenDown policy;
    private final @Nullable RateLimiter standIn;
    private final AtomicLong count = new AtomicLong();
    private final AtomicLong warnAt = new AtomicLong(System.nanoTime());

    /** A {@code standIn} takes the place of the {@code policy}. */
    Fallback(Quota quota, WhenDown policy, @Nullable RateLimiter standIn) {
        this.quota = quota;
        this.policy = policy;
        this.standIn = standIn;
    }

    Decision decide(int permits, Function<RateLimiter, Decision> sameCall) {
        if (standIn != null) {
            return sameCall.apply(standIn);
        }
        Decision asNewKey = quota.asNewKey(permits);
        return policy == WhenDown.ALLOW || !asNewKey.allowed()
                ? asNewKey
                : Decision.refuse(0, Node.RETRY_GAP, asNewKey.limit().orElse(null));
    }

    void withStandIn(Consumer<RateLimiter> action) {
        if (standIn != null) {
            action.accept(standIn);
        }
    }

    /** Counts a call, and warns at most once a minute. */
    void record(NoAnswer failure) {
        long soFar = count.incrementAndGet();
        long now = System.nanoTime();
        long due = warnAt.get();
        if (now - due >= 0 && warnAt.compareAndSet(due, now + WARNING_GAP_NANOS)) {
            String fate = standIn != null
                    ? "go to the local limiter"
                    : policy == WhenDown.ALLOW ? "pass without a limit" : "are refused";
            System.getLogger("io.slidelog")
                    .log(
                            Level.WARNING,
                            "Requests that Redis does not decide " + fate + "; " + soFar + " so far. "
                                    + failure.getMessage());
        }
    }

    long count() {
        return count.get();
    }
}

package io.slidelog.redis;

import io.slidelog.Decision;
import io.slidelog.Hold;
import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.local.Design;
import io.slidelog.local.LocalLimiter;
import io.slidelog.redis.NoAnswer.Reason;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One plan's policy for calls that Redis did not answer, and the count of such calls.
 *
 * <p>"Allow" is meant for outages. A flood that outruns a healthy Redis is something that a client can cause, so there
 * it means "allow what the same limits allow in this process". A flood so gets at most one more quota per instance.
 */
final class Fallback {
    private static final long LOG_GAP_NANOS = TimeUnit.MINUTES.toNanos(1);

    /** Counts a flood's calls, and is dropped once it has been idle for its longest window. */
    private record FloodGuard(List<Limit> limits, LocalLimiter limiter, Deadline idle) {}

    private final WhenDown policy;
    private final @Nullable RateLimiter standIn;
    private final AtomicReference<@Nullable FloodGuard> floodGuard = new AtomicReference<>();

    // Shared by all plans.
    private final AtomicLong count;

    /** When each reason may next be logged. */
    private final AtomicLongArray logAtNanos;

    /** A {@code standIn} takes the place of the {@code policy}. */
    Fallback(WhenDown policy, @Nullable RateLimiter standIn) {
        this(policy, standIn, new AtomicLong(), new AtomicLongArray(Reason.values().length));
        for (int i = 0; i < logAtNanos.length(); i++) {
            logAtNanos.set(i, System.nanoTime());
        }
    }

    private Fallback(WhenDown policy, @Nullable RateLimiter standIn, AtomicLong count, AtomicLongArray logAtNanos) {
        this.policy = policy;
        this.standIn = standIn;
        this.count = count;
        this.logAtNanos = logAtNanos;
    }

    Fallback plan(String name) {
        try {
            return new Fallback(policy, standIn == null ? null : standIn.plan(name), count, logAtNanos);
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            throw new IllegalArgumentException(
                    "the limiter given to whenDown needs a plan '" + name + "' too: " + e.getMessage(), e);
        }
    }

    Decision decide(NoAnswer failure, PlanLimits plan, ClientKey client, int permits) {
        record(failure);
        RateLimiter local = limiterFor(failure, plan);
        return (local == null ? byPolicy(plan, permits) : client.decide(local, permits)).asFallback();
    }

    /** The hold is settled where it was taken, even if Redis is back by then. */
    Hold hold(NoAnswer failure, PlanLimits plan, ClientKey client, int permits) {
        RateLimiter local = limiterFor(failure, plan);
        try {
            if (local != null) {
                Hold hold = client.hold(local, permits);
                record(failure);
                return new RedisHold(hold.decision().asFallback(), hold::settle);
            }
        } catch (UnsupportedOperationException noRefunds) {
            // An outage is no time to throw, so the charge stands as it is made.
        }
        return new RedisHold(decide(failure, plan, client, permits));
    }

    /** The limiter that takes this call, or null if the policy does. */
    private @Nullable RateLimiter limiterFor(NoAnswer failure, PlanLimits plan) {
        if (standIn != null || policy == WhenDown.REFUSE || failure.reason != Reason.FLOOD) {
            return standIn;
        }
        Deadline idle = Deadline.in(plan.windows.get(0).limit().window().toNanos());
        while (true) {
            FloodGuard old = floodGuard.get();
            LocalLimiter limiter = old != null && old.limits().equals(plan.limits) ? old.limiter() : local(plan);
            if (floodGuard.compareAndSet(old, new FloodGuard(plan.limits, limiter, idle))) {
                return limiter;
            }
        }
    }

    private static LocalLimiter local(PlanLimits plan) {
        LocalLimiter.Builder builder = LocalLimiter.builder();
        plan.limits.forEach(builder::limit);
        return (plan.burst == null
                        ? builder
                        : builder.design(Design.TOKEN_BUCKET).burst(plan.burst))
                .build();
    }

    /** Gives back the memory of a flood that is long past. */
    void tidy() {
        FloodGuard guard = floodGuard.get();
        if (guard != null && guard.idle().passed()) {
            floodGuard.compareAndSet(guard, null);
        }
    }

    private Decision byPolicy(PlanLimits plan, int permits) {
        Decision asNewKey = plan.asNewKey(permits);
        return policy == WhenDown.ALLOW || !asNewKey.allowed()
                ? asNewKey
                : Decision.refuse(
                        0, ServerConnection.RETRY_GAP, asNewKey.limit().orElse(null));
    }

    void reset(ClientKey client) {
        FloodGuard guard = floodGuard.get();
        RateLimiter local = guard == null ? standIn : guard.limiter();
        if (local != null) {
            client.reset(local);
        }
    }

    /** A stand-in that cannot follow must not stop a change in the middle of an incident. */
    void changeLimits(List<Limit> limits) {
        try {
            if (standIn != null) {
                standIn.changeLimits(limits);
            }
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            log(Level.WARNING, "The limiter given to whenDown keeps its old limits: " + e.getMessage());
        }
    }

    /** Counts a call, and logs each reason at most once a minute. Returns the count. */
    @SuppressWarnings("EnumOrdinal") // Only an index, which is never stored.
    long record(NoAnswer failure) {
        long soFar = count.incrementAndGet();
        long now = System.nanoTime();
        long due = logAtNanos.get(failure.reason.ordinal());
        if (now - due >= 0 && logAtNanos.compareAndSet(failure.reason.ordinal(), due, now + LOG_GAP_NANOS)) {
            String message = "Requests that Redis does not decide " + fate(failure) + "; " + soFar + " so far. "
                    + failure.getMessage();
            log(failure.reason == Reason.MISTAKE ? Level.ERROR : Level.WARNING, message);
        }
        return soFar;
    }

    private String fate(NoAnswer failure) {
        if (standIn != null) {
            return "go to the local limiter";
        }
        if (policy == WhenDown.REFUSE) {
            return "are refused";
        }
        return failure.reason == Reason.FLOOD ? "are counted in this process alone" : "pass without a limit";
    }

    private static void log(Level level, String message) {
        System.getLogger("io.slidelog").log(level, message);
    }

    long count() {
        return count.get();
    }
}

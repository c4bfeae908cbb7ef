package io.slidelog.bench.simulate;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import io.slidelog.adaptive.AdaptiveLimiter;
import io.slidelog.adaptive.Algorithm;
import io.slidelog.adaptive.Outcome;
import io.slidelog.adaptive.Permit;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The limiters that are simulated. All have their makers' defaults, bounds included, with two exceptions in their
 * favour. Those that take a slow-call threshold are given {@link Dependency#slowCall}, and the fixed limit is the one a
 * load test would find. Each of Netflix's runs both as it comes and in its {@code WindowedLimit}, since neither way is
 * the better everywhere.
 */
enum SimulatedLimiter {
    VEGAS("Vegas (default)"),
    VEGAS_SLOW_CALL("Vegas with slowCall"),
    GRADIENT2("Gradient2"),
    AIMD("AIMD"),
    FIXED("Fixed"),
    NETFLIX_VEGAS("Netflix Vegas"),
    NETFLIX_VEGAS_WINDOWED("Netflix Vegas, windowed"),
    NETFLIX_GRADIENT2("Netflix Gradient2"),
    NETFLIX_GRADIENT2_WINDOWED("Netflix Gradient2, windowed"),
    NETFLIX_AIMD("Netflix AIMD"),
    NETFLIX_AIMD_WINDOWED("Netflix AIMD, windowed"),
    NONE("No limit");

    private final String label;

    /** One client's limiter. A limit of zero means none. */
    record Client(Supplier<Optional<Permit>> tryAcquire, IntSupplier limit) {}

    SimulatedLimiter(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }

    boolean isNetflix() {
        return name().startsWith("NETFLIX");
    }

    /** Makes the limiter of one of {@code clients}. */
    Client create(Dependency dependency, int clients, long seed, LongSupplier clock) {
        int tested = (int) Math.ceil(1.25 * dependency.workers() / clients);
        AdaptiveLimiter.Builder ours = AdaptiveLimiter.builder();
        return switch (this) {
            case VEGAS -> client(ours, clock);
            case VEGAS_SLOW_CALL -> client(ours.slowCall(dependency.slowCall()), clock);
            case GRADIENT2 -> client(ours.algorithm(Algorithm.GRADIENT2), clock);
            case AIMD -> client(ours.algorithm(Algorithm.AIMD).slowCall(dependency.slowCall()), clock);
            case FIXED -> client(ours.algorithm(Algorithm.FIXED).limits(tested, tested, tested), clock);
            case NETFLIX_VEGAS -> client(Netflix.seededVegas(seed), clock);
            case NETFLIX_VEGAS_WINDOWED -> client(Netflix.windowed(Netflix.seededVegas(seed)), clock);
            case NETFLIX_GRADIENT2 -> client(Netflix.gradient2(), clock);
            case NETFLIX_GRADIENT2_WINDOWED -> client(Netflix.windowed(Netflix.gradient2()), clock);
            case NETFLIX_AIMD -> client(Netflix.aimd(dependency.slowCall()), clock);
            case NETFLIX_AIMD_WINDOWED -> client(Netflix.windowed(Netflix.aimd(dependency.slowCall())), clock);
            case NONE -> new Client(() -> Optional.of(outcome -> true), () -> 0);
        };
    }

    private static Client client(AdaptiveLimiter.Builder builder, LongSupplier clock) {
        AdaptiveLimiter limiter = builder.clock(clock).build();
        return new Client(limiter::tryAcquire, limiter::limit);
    }

    private static Client client(Limit limit, LongSupplier clock) {
        SimpleLimiter<Void> limiter =
                SimpleLimiter.newBuilder().limit(limit).nanoClock(clock).build();
        return new Client(() -> limiter.acquire(null).map(SimulatedLimiter::permit), limiter::getLimit);
    }

    private static Permit permit(Limiter.Listener listener) {
        return outcome -> {
            if (outcome == Outcome.OVERLOAD) {
                listener.onDropped();
            } else {
                listener.onSuccess();
            }
            return true;
        };
    }
}

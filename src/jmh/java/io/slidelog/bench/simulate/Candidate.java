package io.slidelog.bench.simulate;

import static io.slidelog.bench.simulate.Setup.INITIAL_LIMIT;
import static io.slidelog.bench.simulate.Setup.MAX_LIMIT;
import static io.slidelog.bench.simulate.Setup.MIN_LIMIT;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import io.slidelog.adaptive.AdaptiveLimiter;
import io.slidelog.adaptive.Algorithm;
import io.slidelog.adaptive.Outcome;
import io.slidelog.adaptive.Permit;
import java.time.Duration;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The limiters that are simulated. All that learn have the same bounds and start, and otherwise their makers' defaults,
 * with two exceptions in favour of those that cannot do without. Both AIMDs are told that a call is too slow at 1.5 times
 * the unloaded p99, and the fixed limit is the one a load test would find. Each of Netflix's runs both as it comes, and in
 * its {@code WindowedLimit}, since neither way is the better everywhere.
 */
enum Candidate {
    VEGAS("Vegas (default)"),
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

    Candidate(String label) {
        this.label = label;
    }

    String label() {
        return label;
    }

    boolean isNetflix() {
        return name().startsWith("NETFLIX");
    }

    /** Makes the limiter of one of {@code clients}. */
    Client create(Setup setup, int clients, long seed, LongSupplier clock) {
        Duration slow = Duration.ofNanos(Math.round(1.5 * setup.unloadedP99Nanos()));
        int tested = (int) Math.ceil(1.25 * setup.workers() / clients);
        AdaptiveLimiter.Builder ours =
                AdaptiveLimiter.builder().limits(MIN_LIMIT, this == FIXED ? tested : INITIAL_LIMIT, MAX_LIMIT);
        return switch (this) {
            case VEGAS -> client(ours, clock);
            case GRADIENT2 -> client(ours.algorithm(Algorithm.GRADIENT2), clock);
            case AIMD -> client(ours.algorithm(Algorithm.AIMD).slowCall(slow), clock);
            case FIXED -> client(ours.algorithm(Algorithm.FIXED), clock);
            case NETFLIX_VEGAS -> client(Netflix.seededVegas(seed), clock);
            case NETFLIX_VEGAS_WINDOWED -> client(Netflix.windowed(Netflix.seededVegas(seed)), clock);
            case NETFLIX_GRADIENT2 -> client(Netflix.gradient2(), clock);
            case NETFLIX_GRADIENT2_WINDOWED -> client(Netflix.windowed(Netflix.gradient2()), clock);
            case NETFLIX_AIMD -> client(Netflix.aimd(slow), clock);
            case NETFLIX_AIMD_WINDOWED -> client(Netflix.windowed(Netflix.aimd(slow)), clock);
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
        return new Client(() -> limiter.acquire(null).map(Candidate::permit), limiter::getLimit);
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

package io.slidelog.bench.simulate;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.WindowedLimit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import io.slidelog.adaptive.AdaptiveLimiter;
import io.slidelog.adaptive.Algorithm;
import io.slidelog.adaptive.Outcome;
import io.slidelog.adaptive.Permit;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Isolates what a limiter adds to a call: one acquire and one successful completion, on the real clock.
 *
 * <p>It would lie if it timed refusals, so a refusal fails the run; with at most two calls in flight, no limit moves from
 * its start. It would also lie if the JIT dissolved a permit that a real call has to carry, so each one escapes. And
 * Netflix's window drops samples under 100 microseconds, which no remote call is, so that threshold is off.
 */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 4, time = 250, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 3, time = 250, timeUnit = TimeUnit.MILLISECONDS)
public class PermitBenchmark {
    /** One of our limiters, shared by all threads. */
    @State(Scope.Benchmark)
    public static class Ours {
        /** The name of a {@link SimulatedLimiter}. */
        @Param("VEGAS")
        public String candidate;

        private AdaptiveLimiter limiter;

        /** Builds it. */
        @Setup(Level.Trial)
        public void build() {
            limiter = AdaptiveLimiter.builder()
                    .algorithm(Algorithm.valueOf(candidate))
                    .build();
        }
    }

    /** One of Netflix's limiters, shared by all threads. */
    @State(Scope.Benchmark)
    public static class Theirs {
        /** The name of a {@link SimulatedLimiter}. */
        @Param("NETFLIX_VEGAS")
        public String candidate;

        private Limiter<Void> limiter;

        /** Builds it. */
        @Setup(Level.Trial)
        public void build() {
            Limit limit =
                    switch (SimulatedLimiter.valueOf(candidate)) {
                        case NETFLIX_VEGAS -> Netflix.vegas();
                        case NETFLIX_GRADIENT2 -> Netflix.gradient2();
                        case NETFLIX_AIMD -> Netflix.aimd(Duration.ofSeconds(5));
                        case NETFLIX_VEGAS_WINDOWED ->
                            WindowedLimit.newBuilder()
                                    .minRttThreshold(0, TimeUnit.NANOSECONDS)
                                    .build(Netflix.vegas());
                        default -> throw new IllegalArgumentException(candidate + " is not timed as Netflix's");
                    };
            limiter = SimpleLimiter.newBuilder().limit(limit).build();
        }
    }

    /** Ours. */
    @Benchmark
    public void slidelog(Ours state, Blackhole blackhole) {
        Permit permit = state.limiter.tryAcquire().orElseThrow();
        blackhole.consume(permit);
        permit.complete(Outcome.SUCCESS);
    }

    /** Netflix's. */
    @Benchmark
    public void netflix(Theirs state, Blackhole blackhole) {
        Limiter.Listener permit = state.limiter.acquire(null).orElseThrow();
        blackhole.consume(permit);
        permit.onSuccess();
    }
}

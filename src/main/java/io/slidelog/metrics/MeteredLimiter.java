package io.slidelog.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.slidelog.RateLimiter;
import io.slidelog.internal.Arguments;
import io.slidelog.internal.ObservedLimiter;
import io.slidelog.local.LocalLimiter;
import io.slidelog.redis.RedisLimiter;
import java.util.concurrent.atomic.LongAdder;

/**
 * A limiter that counts another's answers, and reports them to Micrometer. The counting is here rather than in the
 * limiters so that it costs nothing to those who do not want it. Only calls made through this wrapper, or through a plan
 * that it returned, are counted.
 *
 * <ul>
 *   <li>{@code slidelog.requests}, with {@code result} of {@code allowed} or {@code refused}: calls, not permits or
 *       peeks. A hold counts when it is taken, however it is settled
 *   <li>{@code slidelog.keys.tracked} and {@code slidelog.overflows}, for a {@link LocalLimiter}
 *   <li>{@code slidelog.fallbacks}, for a {@link RedisLimiter}
 * </ul>
 */
public final class MeteredLimiter extends ObservedLimiter implements RateLimiter, MeterBinder {
    private final String name;
    private final RateLimiter source;
    private final LongAdder allowed = new LongAdder();
    private final LongAdder refused = new LongAdder();
    private final OwnedMeters meters = new OwnedMeters();

    private MeteredLimiter(String name, RateLimiter limiter) {
        super(limiter);
        this.name = Arguments.notNull("name", name);
        this.source = unwrapped(limiter);
    }

    /**
     * Wraps a limiter, which {@link #close()} closes.
     *
     * @param name the value of each meter's {@code limiter} tag. A registry reports the limiter of that name that was
     *     bound last, so a rebuilt limiter takes over the meters, and their counts start again at zero
     */
    public static MeteredLimiter of(String name, RateLimiter limiter) {
        return new MeteredLimiter(name, limiter);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        bind(registry, requests("allowed", allowed));
        bind(registry, requests("refused", refused));
        if (source instanceof LocalLimiter local) {
            var keys = Gauge.builder("slidelog.keys.tracked", local, LocalLimiter::trackedKeys)
                    .description("Keys held in memory")
                    .tag("limiter", name);
            meters.add(registry, keys::register);
            bind(
                    registry,
                    FunctionCounter.builder("slidelog.overflows", local, LocalLimiter::overflowCount)
                            .description("Requests that found no room for their key"));
        }
        if (source instanceof RedisLimiter redis) {
            bind(
                    registry,
                    FunctionCounter.builder("slidelog.fallbacks", redis, RedisLimiter::fallbackCount)
                            .description("Calls answered by the outage policy rather than by Redis"));
        }
    }

    private static FunctionCounter.Builder<?> requests(String result, LongAdder count) {
        return FunctionCounter.builder("slidelog.requests", count, LongAdder::sum)
                .description("Requests decided")
                .tag("result", result);
    }

    private void bind(MeterRegistry registry, FunctionCounter.Builder<?> counter) {
        meters.add(registry, counter.tag("limiter", name)::register);
    }

    @Override
    protected void answered(long key, boolean isAllowed) {
        (isAllowed ? allowed : refused).increment();
    }

    @Override
    protected void answered(String key, boolean isAllowed) {
        (isAllowed ? allowed : refused).increment();
    }

    /** Removes the meters from every registry, except those that another limiter has taken over, and closes the limiter. */
    @Override
    public void close() {
        meters.removeAll();
        super.close();
    }
}

package io.slidelog.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.slidelog.Decision;
import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.internal.Arguments;
import io.slidelog.local.LocalLimiter;
import io.slidelog.redis.RedisLimiter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * A limiter that counts another's answers, and reports them to Micrometer. The counting is here rather than in the
 * limiters so that it costs nothing to those who do not want it; only calls made through this wrapper are counted.
 *
 * <ul>
 *   <li>{@code slidelog.requests}, with {@code result} of {@code allowed} or {@code refused}: calls, not permits or peeks
 *   <li>{@code slidelog.keys.tracked} and {@code slidelog.overflows}, for a {@link LocalLimiter}
 *   <li>{@code slidelog.fallbacks}, for a {@link RedisLimiter}
 * </ul>
 */
public final class MeteredLimiter implements RateLimiter, MeterBinder {
    private final String name;
    private final RateLimiter limiter;
    private final LongAdder allowed = new LongAdder();
    private final LongAdder refused = new LongAdder();

    private MeteredLimiter(String name, RateLimiter limiter) {
        this.name = Arguments.notNull("name", name);
        this.limiter = Arguments.notNull("limiter", limiter);
    }

    /**
     * Wraps a limiter, which {@link #close()} closes.
     *
     * @param name the value of each meter's {@code limiter} tag; a registry reports only the first limiter of a name
     */
    public static MeteredLimiter of(String name, RateLimiter limiter) {
        return new MeteredLimiter(name, limiter);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        bindRequests(registry, "allowed", allowed);
        bindRequests(registry, "refused", refused);
        if (limiter instanceof LocalLimiter local) {
            Gauge.builder("slidelog.keys.tracked", local, LocalLimiter::trackedKeys)
                    .description("Keys held in memory")
                    .tag("limiter", name)
                    .register(registry);
            FunctionCounter.builder("slidelog.overflows", local, LocalLimiter::overflowCount)
                    .description("Requests that found no room for their key")
                    .tag("limiter", name)
                    .register(registry);
        }
        if (limiter instanceof RedisLimiter redis) {
            FunctionCounter.builder("slidelog.fallbacks", redis, RedisLimiter::fallbackCount)
                    .description("Calls answered by the outage policy rather than by Redis")
                    .tag("limiter", name)
                    .register(registry);
        }
    }

    private void bindRequests(MeterRegistry registry, String result, LongAdder count) {
        FunctionCounter.builder("slidelog.requests", count, LongAdder::sum)
                .description("Requests decided")
                .tags("limiter", name, "result", result)
                .register(registry);
    }

    private boolean count(boolean isAllowed) {
        (isAllowed ? allowed : refused).increment();
        return isAllowed;
    }

    private Decision count(Decision decision) {
        count(decision.allowed());
        return decision;
    }

    @Override
    public boolean tryAcquire(long key) {
        return count(limiter.tryAcquire(key));
    }

    @Override
    public boolean tryAcquire(String key) {
        return count(limiter.tryAcquire(key));
    }

    @Override
    public Decision decide(long key, int permits) {
        return count(limiter.decide(key, permits));
    }

    @Override
    public Decision decide(String key, int permits) {
        return count(limiter.decide(key, permits));
    }

    @Override
    public boolean acquire(long key, int permits, Duration timeout) throws InterruptedException {
        return count(limiter.acquire(key, permits, timeout));
    }

    @Override
    public boolean acquire(String key, int permits, Duration timeout) throws InterruptedException {
        return count(limiter.acquire(key, permits, timeout));
    }

    @Override
    public Decision peek(long key) {
        return limiter.peek(key);
    }

    @Override
    public Decision peek(String key) {
        return limiter.peek(key);
    }

    @Override
    public void reset(long key) {
        limiter.reset(key);
    }

    @Override
    public void reset(String key) {
        limiter.reset(key);
    }

    @Override
    public List<Limit> limits() {
        return limiter.limits();
    }

    @Override
    public boolean isShared() {
        return limiter.isShared();
    }

    @Override
    public void close() {
        limiter.close();
    }
}

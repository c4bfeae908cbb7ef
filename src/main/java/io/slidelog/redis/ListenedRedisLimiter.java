package io.slidelog.redis;

import io.slidelog.RefusalListener;
import io.slidelog.internal.Arguments;
import io.slidelog.internal.ListenedLimiter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** A Redis limiter, or one of its plans, that has refusal listeners. */
final class ListenedRedisLimiter extends ListenedLimiter implements RedisLimiter {
    private final RedisLimiter limiter;
    private final List<RefusalListener> listeners;
    private final Map<String, RedisLimiter> plans = new ConcurrentHashMap<>();

    ListenedRedisLimiter(RedisLimiter limiter, List<RefusalListener> listeners) {
        super(limiter, listeners);
        this.limiter = limiter;
        this.listeners = listeners;
    }

    @Override
    public RedisLimiter plan(String name) {
        RedisLimiter known = plans.get(Arguments.notNull("name", name));
        return known != null
                ? known
                : plans.computeIfAbsent(name, any -> new ListenedRedisLimiter(limiter.plan(name), listeners));
    }

    @Override
    public CompletableFuture<Void> resetAsync(long key) {
        return limiter.resetAsync(key);
    }

    @Override
    public CompletableFuture<Void> resetAsync(String key) {
        return limiter.resetAsync(key);
    }

    @Override
    public long fallbackCount() {
        return limiter.fallbackCount();
    }
}

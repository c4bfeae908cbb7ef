package io.slidelog.redis;

import io.slidelog.Decision;
import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.internal.Arguments;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Makes each call one script call, and hands it to the fallback if that gets no answer. */
final class ScriptedLimiter implements RedisLimiter {
    private final Quota quota;
    private final KeyNames keys;
    private final ScriptRunner redis;
    private final Fallback fallback;

    ScriptedLimiter(Quota quota, KeyNames keys, ScriptRunner redis, Fallback fallback) {
        this.quota = quota;
        this.keys = keys;
        this.redis = redis;
        this.fallback = fallback;
    }

    @Override
    public boolean tryAcquire(long key) {
        return decide(key, 1).allowed();
    }

    @Override
    public boolean tryAcquire(String key) {
        return decide(key, 1).allowed();
    }

    @Override
    public Decision decide(long key, int permits) {
        return judge(keys.of(key), Arguments.permits(permits), local -> local.decide(key, permits));
    }

    @Override
    public Decision decide(String key, int permits) {
        return judge(keys.of(key), Arguments.permits(permits), local -> local.decide(key, permits));
    }

    @Override
    public Decision peek(long key) {
        return judge(keys.of(key), Quota.PEEK, local -> local.peek(key));
    }

    @Override
    public Decision peek(String key) {
        return judge(keys.of(key), Quota.PEEK, local -> local.peek(key));
    }

    private Decision judge(String[] redisKeys, int permits, Function<RateLimiter, Decision> sameCall) {
        try {
            return quota.decision(permits, redis.run(quota.script, redisKeys, quota.arguments(permits)));
        } catch (NoAnswer e) {
            fallback.record(e);
            return fallback.decide(permits, sameCall);
        }
    }

    @Override
    public void reset(long key) {
        forget(keys.of(key), local -> local.reset(key));
    }

    @Override
    public void reset(String key) {
        forget(keys.of(key), local -> local.reset(key));
    }

    private void forget(String[] redisKeys, Consumer<RateLimiter> sameCall) {
        try {
            redis.run(Script.DELETE, redisKeys, new String[0]);
        } catch (NoAnswer e) {
            fallback.record(e);
        }
        fallback.withStandIn(sameCall);
    }

    @Override
    public long fallbackCount() {
        return fallback.count();
    }

    @Override
    public List<Limit> limits() {
        return quota.limits;
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public void close() {
        redis.close();
    }
}

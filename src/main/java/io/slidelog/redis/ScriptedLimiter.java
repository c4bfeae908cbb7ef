package io.slidelog.redis;

import io.slidelog.Decision;
import io.slidelog.Hold;
import io.slidelog.Limit;
import io.slidelog.internal.Arguments;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One plan of a limiter. Makes each call one script call, and hands it to the fallback if that gets no answer. */
final class ScriptedLimiter implements RedisLimiter {
    private static final Decision BLOCKED = Decision.never(0, null);

    final Fallback fallback;
    private final SharedQuota quota;
    private final OneAskerPerKey waiting = new OneAskerPerKey();
    private volatile PlanLimits current;

    ScriptedLimiter(SharedQuota quota, PlanLimits limits, Fallback fallback) {
        this.quota = quota;
        this.fallback = fallback;
        current = limits;
    }

    void judgeBy(PlanLimits limits) {
        current = limits;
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
        return judge(ClientKey.of(key), Arguments.permits(permits));
    }

    @Override
    public Decision decide(String key, int permits) {
        return judge(ClientKey.of(key), Arguments.permits(permits));
    }

    @Override
    public CompletableFuture<Decision> decideAsync(long key, int permits) {
        return judgeAsync(ClientKey.of(key), Arguments.permits(permits));
    }

    @Override
    public CompletableFuture<Decision> decideAsync(String key, int permits) {
        return judgeAsync(ClientKey.of(key), Arguments.permits(permits));
    }

    @Override
    public Decision peek(long key) {
        return judge(ClientKey.of(key), PlanLimits.PEEK);
    }

    @Override
    public Decision peek(String key) {
        return judge(ClientKey.of(key), PlanLimits.PEEK);
    }

    private Decision judge(ClientKey client, int permits) {
        PlanLimits plan = limitsInForce();
        return plan.limits.isEmpty()
                ? BLOCKED
                : quota.await(
                        ask(plan, quota.keys.of(client.name(), false), permits),
                        reply -> plan.decision(permits, reply),
                        failure -> fallback.decide(failure, plan, client, permits));
    }

    private CompletableFuture<Decision> judgeAsync(ClientKey client, int permits) {
        PlanLimits plan = limitsInForce();
        return plan.limits.isEmpty()
                ? CompletableFuture.completedFuture(BLOCKED)
                : quota.then(
                        ask(plan, quota.keys.of(client.name(), false), permits),
                        reply -> plan.decision(permits, reply),
                        failure -> fallback.decide(failure, plan, client, permits));
    }

    private PlanLimits limitsInForce() {
        quota.requireOpen();
        fallback.tidy();
        return current;
    }

    private CompletableFuture<List<Long>> ask(PlanLimits plan, String[] keys, int permits) {
        return quota.run(quota.scripts.decide(), keys, plan.arguments(permits));
    }

    @Override
    public Hold hold(long key, int permits) {
        return take(ClientKey.of(key), Arguments.permits(permits));
    }

    @Override
    public Hold hold(String key, int permits) {
        return take(ClientKey.of(key), Arguments.permits(permits));
    }

    @Override
    public CompletableFuture<Hold> holdAsync(long key, int permits) {
        return takeAsync(ClientKey.of(key), Arguments.permits(permits));
    }

    @Override
    public CompletableFuture<Hold> holdAsync(String key, int permits) {
        return takeAsync(ClientKey.of(key), Arguments.permits(permits));
    }

    private Hold take(ClientKey client, int permits) {
        quota.requireCounts("hold");
        PlanLimits plan = limitsInForce();
        String[] keys = quota.keys.of(client.name(), true);
        return plan.limits.isEmpty()
                ? new RedisHold(BLOCKED)
                : quota.await(
                        ask(plan, keys, permits),
                        reply -> receipt(plan, keys, permits, reply, this::awaited),
                        failure -> fallback.hold(failure, plan, client, permits));
    }

    private CompletableFuture<Hold> takeAsync(ClientKey client, int permits) {
        quota.requireCounts("hold");
        PlanLimits plan = limitsInForce();
        String[] keys = quota.keys.of(client.name(), true);
        return plan.limits.isEmpty()
                ? CompletableFuture.completedFuture(new RedisHold(BLOCKED))
                : quota.then(
                        ask(plan, keys, permits),
                        reply -> receipt(plan, keys, permits, reply, settle -> {
                            var unused = sent(settle);
                        }),
                        failure -> fallback.hold(failure, plan, client, permits));
    }

    private Hold receipt(
            PlanLimits plan,
            String[] keys,
            int held,
            List<Long> reply,
            Consumer<CompletableFuture<List<Long>>> follow) {
        return new RedisHold(plan.decision(held, reply), permits -> {
            if (permits != held) {
                follow.accept(quota.settle(keys, reply, held, permits));
            }
        });
    }

    @Override
    public boolean acquire(long key, int permits, Duration timeout) throws InterruptedException {
        return waiting.acquire(List.of(key, permits), () -> decide(key, permits), timeout);
    }

    @Override
    public boolean acquire(String key, int permits, Duration timeout) throws InterruptedException {
        return waiting.acquire(List.of(Arguments.notNull("key", key), permits), () -> decide(key, permits), timeout);
    }

    @Override
    public void reset(long key) {
        awaited(quota.reset(ClientKey.of(key)));
    }

    @Override
    public void reset(String key) {
        awaited(quota.reset(ClientKey.of(key)));
    }

    @Override
    public CompletableFuture<Void> resetAsync(long key) {
        return sent(quota.reset(ClientKey.of(key)));
    }

    @Override
    public CompletableFuture<Void> resetAsync(String key) {
        return sent(quota.reset(ClientKey.of(key)));
    }

    /** Waits for a settle or a reset. One that gets no answer is counted, and is not repeated. */
    private void awaited(CompletableFuture<List<Long>> reply) {
        quota.await(reply, done -> 0L, fallback::record);
    }

    /** As {@link #awaited}, without waiting. */
    private CompletableFuture<Void> sent(CompletableFuture<List<Long>> reply) {
        return quota.then(reply, done -> 0L, fallback::record).thenRun(() -> {});
    }

    @Override
    public RedisLimiter plan(String name) {
        return quota.plan(name);
    }

    @Override
    public void changeLimits(List<Limit> limits) {
        quota.changeLimits(this, limits);
    }

    @Override
    public long fallbackCount() {
        return fallback.count();
    }

    @Override
    public List<Limit> limits() {
        return current.limits;
    }

    @Override
    public boolean isShared() {
        return true;
    }

    @Override
    public void close() {
        quota.close();
    }
}

package io.slidelog.redis;

import io.slidelog.Limit;
import io.slidelog.internal.Arguments;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What the plans of one limiter share: the store, the keys in it, and the way in which a call waits for its reply. */
final class SharedQuota {
    private static final int MAX_WINDOWS = 16;

    final KeyNames keys;
    final Scripts scripts;
    private final RedisStore store;
    private final boolean ownsStore;
    private final Duration timeout;
    private final ScriptRunner redis;
    private final HealthProbes.Probe probe;
    private final AtomicBoolean closed = new AtomicBoolean();

    // Filled by open(), and not changed after.
    private final Map<String, ScriptedLimiter> plans = new LinkedHashMap<>();
    private final List<ScriptedLimiter> allPlans = new ArrayList<>();

    private volatile StoredWindows stored;

    SharedQuota(
            RedisStore store,
            boolean ownsStore,
            Duration timeout,
            UnaryOperator<ScriptRunner> wrap,
            KeyNames keys,
            StoredWindows stored) {
        this.store = store;
        this.ownsStore = ownsStore;
        this.timeout = timeout;
        this.keys = keys;
        this.stored = stored;
        scripts = Scripts.of(stored.algorithm());
        redis = wrap.apply((script, names, arguments) -> store.router.run(script, names[0], names, arguments, timeout));
        probe = new HealthProbes.Probe(keys.firstStem(), scripts.kind());
    }

    /** Makes the plans, checks that Redis would serve them, and returns the default one. */
    RedisLimiter open(PlanLimits defaults, Map<String, List<Limit>> named, Fallback fallback) {
        named.forEach((name, limits) ->
                plans.put(name, new ScriptedLimiter(this, new PlanLimits(stored, limits, null), fallback.plan(name))));
        allPlans.add(new ScriptedLimiter(this, defaults, fallback));
        allPlans.addAll(plans.values());
        store.probes.add(probe);
        return allPlans.get(0);
    }

    /** Checks a plan's limit of this number, counted from 1. */
    static void check(Limit limit, int number) {
        Arguments.inRange("the number of limits", number, 1, MAX_WINDOWS);
        if (Arguments.notNull("limit", limit).window().toNanos() % 1000 != 0) {
            throw new IllegalArgumentException(
                    "window must be whole microseconds, as Redis's clock is, but was " + limit.window());
        }
    }

    static List<Limit> checked(List<Limit> limits) {
        limits.forEach(limit -> check(limit, limits.size()));
        return List.copyOf(limits);
    }

    static UnsupportedOperationException notForBuckets(String call) {
        return new UnsupportedOperationException("Algorithm.TOKEN_BUCKET does not support " + call
                + ", since a bucket does not know when or what it was charged; Algorithm.SLIDING_LOG does");
    }

    void requireCounts(String call) {
        if (stored.algorithm() == Algorithm.TOKEN_BUCKET) {
            throw notForBuckets(call);
        }
    }

    RedisLimiter plan(String name) {
        requireCounts("plan");
        RedisLimiter plan = plans.get(Arguments.notNull("name", name));
        if (plan == null) {
            throw new IllegalArgumentException("there is no plan '" + name + "'; the plans are " + plans.keySet());
        }
        return plan;
    }

    void changeLimits(ScriptedLimiter plan, List<Limit> given) {
        requireOpen();
        requireCounts("changeLimits");
        List<Limit> limits = checked(Arguments.notNull("limits", given));
        Arguments.inRange("the number of limits", limits.size(), 1, MAX_WINDOWS);
        Duration keptBefore;
        synchronized (this) {
            keptBefore = stored.kept();
            stored = stored.covering(limits);
            // Every plan's charges drop what has expired, so every plan must know how long that is.
            allPlans.forEach(each -> each.judgeBy(new PlanLimits(stored, each.limits(), null)));
            plan.judgeBy(new PlanLimits(stored, limits, null));
            plan.fallback.changeLimits(limits);
        }
        if (!stored.kept().equals(keptBefore)) {
            prolongKeys();
        }
    }

    /** Without this, a client who stays away until the old window is over would be forgotten. */
    private void prolongKeys() {
        Script prolong = Script.read("prolong");
        String millis = Long.toString(stored.kept().toMillis() + 2);
        try {
            for (String tag : store.router.tagPerServer(store.router.lastResort(timeout))) {
                String[] onThisServer = {keys.firstStem() + tag + "}"};
                long cursor = 0;
                do {
                    String[] arguments = {Long.toString(cursor), keys.firstStem() + "*", millis};
                    cursor = await(redis.run(prolong, onThisServer, arguments)).get(0);
                } while (cursor != 0);
            }
        } catch (NoAnswer e) {
            System.getLogger("io.slidelog")
                    .log(
                            Level.WARNING,
                            "The limits have changed, but a client who is not charged again within the old window will be"
                                    + " forgotten. " + e.getMessage());
        }
    }

    /** Forgets a client here and in Redis. */
    CompletableFuture<List<Long>> reset(ClientKey client) {
        String[] names = keys.of(client.name(), scripts.settle() != null);
        CompletableFuture<List<Long>> reply =
                run(scripts.reset(), names, stored.arguments(0).toArray(String[]::new));
        allPlans.forEach(plan -> plan.fallback.reset(client));
        return reply;
    }

    /** Makes a hold's charge {@code permits}. The {@code receipt} is the reply that allowed it. */
    CompletableFuture<List<Long>> settle(String[] names, List<Long> receipt, int held, int permits) {
        StoredWindows windows = stored;
        List<String> arguments = windows.arguments(permits);
        Stream.of(
                        held,
                        receipt.get(0),
                        receipt.get(1),
                        ScriptWindow.micros(windows.lengths().get(0)))
                .forEach(number -> arguments.add(number.toString()));
        return run(Objects.requireNonNull(scripts.settle()), names, arguments.toArray(String[]::new));
    }

    CompletableFuture<List<Long>> run(Script script, String[] names, String[] arguments) {
        requireOpen();
        return redis.run(script, names, arguments);
    }

    /** Waits for a reply, and reads it, or the lack of one, on this thread. */
    <T> T await(
            CompletableFuture<List<Long>> reply, Function<List<Long>, T> answered, Function<NoAnswer, T> unanswered) {
        try {
            return answered.apply(await(reply));
        } catch (NoAnswer e) {
            return unanswered.apply(e);
        }
    }

    /** Reads a reply, or the lack of one, on one of the store's workers, where a user's code may follow. */
    <T> CompletableFuture<T> then(
            CompletableFuture<List<Long>> reply, Function<List<Long>, T> answered, Function<NoAnswer, T> unanswered) {
        return reply.handleAsync(
                (values, failure) ->
                        failure == null ? answered.apply(values) : unanswered.apply(NoAnswer.of("Redis", failure)),
                store.router.workers());
    }

    private List<Long> await(CompletableFuture<List<Long>> reply) throws NoAnswer {
        return NoAnswer.await(reply, store.router.lastResort(timeout));
    }

    void requireOpen() {
        if (closed.get()) {
            throw new IllegalStateException("the limiter is closed");
        }
        store.router.requireOpen();
    }

    void close() {
        if (closed.compareAndSet(false, true)) {
            store.probes.remove(probe);
            if (ownsStore) {
                store.close();
            }
        }
    }
}

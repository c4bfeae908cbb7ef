package io.slidelog.local;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.slidelog.Decision;
import io.slidelog.Hold;
import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.internal.Arguments;
import io.slidelog.internal.Sweeper;
import io.slidelog.internal.rule.Operation;
import io.slidelog.internal.store.KeyStore;
import io.slidelog.internal.store.Plans;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The API over any design's store, for one plan. It checks arguments, and turns String keys into numbers. */
final class StoreLimiter implements LocalLimiter {
    static final int MAX_WINDOWS = 16;

    private final KeyStore store;

    /** The name of the design if it has no plans, changes or holds, and otherwise null. */
    private final @Nullable String fixedDesign;

    private final int plan;
    private final Map<String, StoreLimiter> namedPlans;
    private final Hasher64 fingerprints;
    private final @Nullable Sweeper sweeper;

    private StoreLimiter(
            KeyStore store,
            @Nullable String fixedDesign,
            int plan,
            Map<String, StoreLimiter> namedPlans,
            Hasher64 fingerprints,
            @Nullable Sweeper sweeper) {
        this.store = store;
        this.fixedDesign = fixedDesign;
        this.plan = plan;
        this.namedPlans = namedPlans;
        this.fingerprints = fingerprints;
        this.sweeper = sweeper;
    }

    /**
     * The limiter of a store's default plan.
     *
     * @param planNames the names of the store's other plans, in its order
     * @param sweepNanos zero for no sweeper thread
     */
    static LocalLimiter over(KeyStore store, Design design, List<String> planNames, long sweepNanos) {
        Hasher64 fingerprints = Hashing.polymurHash2_0(KeyStore.SECRETS.nextLong(), KeyStore.SECRETS.nextLong());
        Sweeper sweeper = sweepNanos == 0 ? null : new Sweeper(sweepNanos, store::evictExpired);
        String fixedDesign = design.isAdjustable() ? null : design.id();
        Map<String, StoreLimiter> named = new LinkedHashMap<>();
        for (String name : planNames) {
            named.put(name, new StoreLimiter(store, fixedDesign, named.size() + 1, named, fingerprints, sweeper));
        }
        return new StoreLimiter(store, fixedDesign, Plans.DEFAULT, named, fingerprints, sweeper);
    }

    /** A copy of one plan's limits, of which there must be at least {@code fewest}. */
    static List<Limit> checked(List<Limit> limits, int fewest) {
        Arguments.inRange(
                "the number of limits", Arguments.notNull("limits", limits).size(), fewest, MAX_WINDOWS);
        limits.forEach(limit -> Arguments.notNull("limit", limit));
        return List.copyOf(limits);
    }

    @Override
    public boolean tryAcquire(long key) {
        return store.ask(key, plan, Operation.TRY, 1).allowed();
    }

    @Override
    public Decision decide(long key, int permits) {
        return store.ask(key, plan, Operation.DECIDE, Arguments.permits(permits));
    }

    @Override
    public Decision peek(long key) {
        return store.ask(key, plan, Operation.PEEK, 1);
    }

    @Override
    public Hold hold(long key, int permits) {
        requireAdjustable("hold");
        return store.hold(key, plan, Arguments.permits(permits));
    }

    @Override
    public boolean acquire(long key, int permits, Duration timeout) throws InterruptedException {
        Arguments.permits(permits);
        return store.waiting.await(
                key,
                timeout,
                () -> store.ask(key, plan, Operation.PEEK, permits),
                left -> LocalLimiter.super.acquire(key, permits, left));
    }

    @Override
    public int tryAcquireAll(long[] keys, boolean[] allowed) {
        int needed = Arguments.notNull("keys", keys).length;
        Arguments.inRange("allowed.length", Arguments.notNull("allowed", allowed).length, needed, Integer.MAX_VALUE);
        return store.tryAcquireAll(keys, plan, allowed);
    }

    @Override
    public void reset(long key) {
        store.reset(key);
    }

    @Override
    public boolean tryAcquire(String key) {
        return tryAcquire(fingerprint(key));
    }

    @Override
    public Decision decide(String key, int permits) {
        return decide(fingerprint(key), permits);
    }

    @Override
    public Decision peek(String key) {
        return peek(fingerprint(key));
    }

    @Override
    public Hold hold(String key, int permits) {
        return hold(fingerprint(key), permits);
    }

    @Override
    public boolean acquire(String key, int permits, Duration timeout) throws InterruptedException {
        return acquire(fingerprint(key), permits, timeout);
    }

    @Override
    public void reset(String key) {
        reset(fingerprint(key));
    }

    private long fingerprint(String key) {
        return fingerprints.hashCharsToLong(Arguments.notNull("key", key));
    }

    @Override
    public RateLimiter plan(String name) {
        RateLimiter found = namedPlans.get(Arguments.notNull("name", name));
        if (found == null) {
            requireAdjustable("plan");
            throw new IllegalArgumentException("there is no plan '" + name + "'; the plans are " + namedPlans.keySet());
        }
        return found;
    }

    @Override
    public void changeLimits(List<Limit> limits) {
        requireAdjustable("changeLimits");
        store.changeLimits(plan, checked(limits, 1));
    }

    private void requireAdjustable(String call) {
        if (fixedDesign != null) {
            throw new UnsupportedOperationException(
                    "design " + fixedDesign + " does not support " + call + "; Design.LOCK_FREE (lock-free) does");
        }
    }

    @Override
    public List<Limit> limits() {
        return store.plans.get(plan).given;
    }

    @Override
    public long trackedKeys() {
        return store.trackedKeys();
    }

    @Override
    public long overflowCount() {
        return store.capacity.overflowCount();
    }

    @Override
    public void evictExpired() {
        store.evictExpired();
    }

    @Override
    public void close() {
        if (sweeper != null) {
            sweeper.close();
        }
    }
}

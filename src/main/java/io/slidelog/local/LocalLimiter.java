package io.slidelog.local;

import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.RefusalListener;
import io.slidelog.internal.Arguments;
import io.slidelog.internal.FlooredClock;
import io.slidelog.internal.store.Capacity;
import io.slidelog.internal.store.KeyStore;
import io.slidelog.internal.store.LogBudget;
import io.slidelog.internal.store.Plans;
import io.slidelog.internal.store.StoreSettings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A limiter whose state lives in this process.
 *
 * <pre>{@code
 * LocalLimiter limiter = LocalLimiter.builder().limit(100, Duration.ofMinutes(1)).build();
 * boolean allowed = limiter.tryAcquire(Keys.of(clientAddress));
 * }</pre>
 *
 * <p>A key is evicted once it is no different from a new one, as part of normal calls.
 *
 * <p>A String key is not kept. It stands as a 64-bit PolymurHash fingerprint under a secret seed, and two keys with one
 * fingerprint would share a quota. For two different keys of up to n bytes, at two bytes a character, the chance of
 * that is at most n × 2<sup>−60.2</sup>. With a million live keys of 32 characters, the chance that a given key shares
 * its quota is under 5 × 10<sup>−11</sup>, and that any two do is under 3 × 10<sup>−5</sup>.
 */
public interface LocalLimiter extends RateLimiter {
    /** Starts a limiter's settings. Only {@link Builder#limit} is required. */
    static Builder builder() {
        return new Builder();
    }

    /** The keys held now, expired ones included until they are evicted. May walk them all: call it for monitoring. */
    long trackedKeys();

    /** The requests that found no room for their key under {@link Builder#maxKeys}. */
    long overflowCount();

    /** Evicts every expired key now. Normal calls do this a little at a time, so it is never required. */
    void evictExpired();

    /**
     * Calls {@link #tryAcquire(long)} for each key, in order.
     *
     * @param allowed receives the answers; at least as long as {@code keys}
     * @return how many were allowed
     */
    int tryAcquireAll(long[] keys, boolean[] allowed);

    /** Settings for a {@link LocalLimiter}. A bad or repeated setting is rejected at once. */
    final class Builder {
        private static final int MAX_EXPECTED_KEYS = 1 << 28;

        private final List<Limit> limits = new ArrayList<>();
        private final Map<String, List<Limit>> plans = new LinkedHashMap<>();
        private final List<RefusalListener> listeners = new ArrayList<>();
        private @Nullable Design design;
        private @Nullable Long expectedKeys;
        private @Nullable Long burst;
        private @Nullable Long maxKeys;
        private WhenFull whenFull = WhenFull.ALLOW;
        private @Nullable LongSupplier clock;
        private @Nullable Long sweepNanos;

        private Builder() {}

        /** Chooses the design; {@link Design#LOCK_FREE} by default. */
        public Builder design(Design design) {
            this.design = Arguments.once("design", this.design, design);
            return this;
        }

        /** Allows each key {@code permits} per {@code window}. Repeat it for up to 16 windows. */
        public Builder limit(long permits, Duration window) {
            return limit(new Limit(permits, window));
        }

        /** As {@link #limit(long, Duration)}. */
        public Builder limit(Limit limit) {
            Arguments.inRange("the number of limits", limits.size() + 1L, 1, StoreLimiter.MAX_WINDOWS);
            limits.add(Arguments.notNull("limit", limit));
            return this;
        }

        /**
         * Adds a plan, which {@link RateLimiter#plan} then finds by its name. The limits set by {@link #limit} are the
         * default plan. A plan with no limits allows nothing, which is how to block a client.
         */
        public Builder plan(String name, Limit... limits) {
            List<Limit> checked = StoreLimiter.checked(Arrays.asList(Arguments.notNull("limits", limits)), 0);
            plans.put(name, Arguments.once("plan '" + name + "'", plans.get(Arguments.notNull("name", name)), checked));
            return this;
        }

        /** Tells {@code listener} of every refusal, in any plan, on the refused caller's thread. Repeat it for more. */
        public Builder onRefusal(RefusalListener listener) {
            listeners.add(Arguments.notNull("listener", listener));
            return this;
        }

        /**
         * Makes room for this many keys at once, and keeps it, so that the table need not grow while it serves. This is
         * a hint that changes no answer. The lock-free designs take 32 to 64 bytes for each expected key.
         */
        public Builder expectedKeys(long keys) {
            expectedKeys = Arguments.once(
                    "expectedKeys", expectedKeys, Arguments.inRange("expectedKeys", keys, 1, MAX_EXPECTED_KEYS));
            return this;
        }

        /** For {@link Design#TOKEN_BUCKET} with one limit: the permits in a full bucket; the limit by default. */
        public Builder burst(long permits) {
            burst = Arguments.once("burst", burst, Arguments.inRange("burst", permits, 1, Integer.MAX_VALUE));
            return this;
        }

        /**
         * Bounds the tracked keys. Expired keys make room first; then {@code whenFull} applies to new ones.
         * A key whose holds have all been cancelled has spent nothing, and has no place. A warning goes to the {@code System.Logger} named
         * {@code io.slidelog} at most once a minute. A full token bucket table may notice an expired key up to 1/64 of
         * a refill late.
         */
        public Builder maxKeys(long maxKeys, WhenFull whenFull) {
            Arguments.inRange("maxKeys", maxKeys, 1, Long.MAX_VALUE);
            Arguments.notNull("whenFull", whenFull);
            this.maxKeys = Arguments.once("maxKeys", this.maxKeys, maxKeys);
            this.whenFull = whenFull;
            return this;
        }

        /**
         * Replaces {@link System#nanoTime}. The clock may start anywhere and wrap. If it steps back, a key's time stands
         * still until the clock has caught up, and a wait includes the gap. A key may be held to any time that the
         * limiter has seen, also a new one. {@code acquire} always sleeps in real time.
         */
        public Builder clock(LongSupplier nanos) {
            clock = Arguments.once("clock", clock, nanos);
            return this;
        }

        /** Evicts on a daemon thread as well, so that memory comes back with no traffic. {@code close()} stops it. */
        public Builder sweepEvery(Duration period) {
            sweepNanos = Arguments.once("sweepEvery", sweepNanos, Arguments.positiveNanos("sweepEvery", period));
            return this;
        }

        /**
         * Builds a limiter that shares nothing with any other.
         *
         * @throws IllegalArgumentException if no limit is set, or the design cannot honour a setting
         */
        public LocalLimiter build() {
            Design chosen = Objects.requireNonNullElse(design, Design.LOCK_FREE);
            if (!plans.isEmpty() && !chosen.isAdjustable()) {
                throw new IllegalArgumentException(
                        "design " + chosen.id() + " cannot honour plans; Design.LOCK_FREE can");
            }
            return over(chosen.create(settings()));
        }

        LocalLimiter over(KeyStore store) {
            return StoreLimiter.over(
                    store,
                    Objects.requireNonNullElse(design, Design.LOCK_FREE),
                    List.copyOf(plans.keySet()),
                    listeners,
                    Objects.requireNonNullElse(sweepNanos, 0L));
        }

        StoreSettings settings() {
            if (limits.isEmpty()) {
                throw new IllegalArgumentException("limit is required: call limit(permits, window) at least once");
            }
            if (burst != null && (design != Design.TOKEN_BUCKET || limits.size() > 1)) {
                throw new IllegalArgumentException("burst needs the token-bucket design and exactly one limit");
            }
            List<List<Limit>> allPlans = new ArrayList<>(List.of(List.copyOf(limits)));
            allPlans.addAll(plans.values());
            long mostKeys = Objects.requireNonNullElse(maxKeys, Capacity.UNBOUNDED);
            long mostPermits = Objects.requireNonNullElse(burst, 0L);
            FlooredClock floored = new FlooredClock(Objects.requireNonNullElse(clock, System::nanoTime));
            Capacity.Fate fate =
                    switch (whenFull) {
                        case ALLOW -> Capacity.Fate.PASS;
                        case REFUSE -> Capacity.Fate.REFUSE;
                        case SHARE -> Capacity.Fate.SHARE;
                    };
            return new StoreSettings(
                    allPlans,
                    new Plans(allPlans, mostPermits, floored),
                    mostPermits,
                    new Capacity(mostKeys, fate),
                    whenFull == WhenFull.SHARE ? LogBudget.HEAP : LogBudget.NONE,
                    (int) Math.min(mostKeys, Objects.requireNonNullElse(expectedKeys, 0L)),
                    floored);
        }
    }
}

package io.slidelog.bench.contender;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.bucket4j.Bandwidth;
import io.github.bucket4j.Bucket;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import io.slidelog.Limit;
import io.slidelog.bench.results.Contender.Kind;
import io.slidelog.bench.results.Contender.Promise;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Other libraries, one limiter per key, on their default clocks. Whatever can be shared between keys is, and none pays
 * for a registry, a key's name or a wait.
 */
final class Peers {
    private static final String NO_EVICTION = " The map keeps every key until you sweep it.";
    private static final String BUCKET =
            "A token bucket on the wall clock's milliseconds: a full bucket and its refill can both be spent in one"
                    + " window, which is nearly twice the limit.";
    private static final String BANDWIDTH = """
            Bandwidth limit = Bandwidth.builder()
                    .capacity($PERMITS).refillGreedy($PERMITS, $WINDOW).build();
            """;

    private Peers() {}

    static List<Entrant> all() {
        return List.of(bucket4j(), bucket4jInCaffeine(), guava(), resilience4j());
    }

    private static Entrant bucket4j() {
        return new Entrant(
                "bucket4j",
                Kind.PEER,
                Promise.RATE_AND_BURST,
                "A Bucket4j lock-free bucket per key in a ConcurrentHashMap",
                BUCKET + NO_EVICTION,
                BANDWIDTH + """
                ConcurrentMap<Long, Bucket> buckets = new ConcurrentHashMap<>();
                boolean allowed = buckets
                        .computeIfAbsent(key, k -> Bucket.builder().addLimit(limit).build())
                        .tryConsume(1);
                """,
                setup -> PerKey.of(setup, buckets(setup.limit()), bucket -> bucket.tryConsume(1)));
    }

    private static Entrant bucket4jInCaffeine() {
        return new Entrant(
                "bucket4j-caffeine",
                Kind.PEER,
                Promise.RATE_AND_BURST,
                "A Bucket4j bucket per key in a Caffeine cache that drops it after an idle window",
                BUCKET,
                BANDWIDTH + """
                LoadingCache<Long, Bucket> buckets = Caffeine.newBuilder()
                        .expireAfterAccess($WINDOW)
                        .build(k -> Bucket.builder().addLimit(limit).build());
                boolean allowed = buckets.get(key).tryConsume(1);
                """,
                setup -> new Cached(setup.limit()));
    }

    private static Entrant guava() {
        return new Entrant(
                "guava",
                Kind.PEER,
                Promise.RATE_AND_BURST,
                "A Guava RateLimiter per key in a ConcurrentHashMap",
                "It spaces requests evenly, starts empty and saves up only one second of permits, so it refuses bursts"
                        + " that the limit allows. Where it admits less, its time is for other work. Those savings can"
                        + " double a window as short as the audit's, but add little to a long one." + NO_EVICTION,
                """
                double perSecond = $PERMITS * 1e9 / $WINDOW.toNanos();
                ConcurrentMap<Long, RateLimiter> limiters = new ConcurrentHashMap<>();
                boolean allowed = limiters.computeIfAbsent(key, k -> RateLimiter.create(perSecond)).tryAcquire();
                """,
                setup -> {
                    double perSecond = setup.limit().permits()
                            * 1e9
                            / setup.limit().window().toNanos();
                    return PerKey.of(
                            setup,
                            () -> com.google.common.util.concurrent.RateLimiter.create(perSecond),
                            com.google.common.util.concurrent.RateLimiter::tryAcquire);
                });
    }

    private static Entrant resilience4j() {
        return new Entrant(
                "resilience4j",
                Kind.PEER,
                Promise.COUNT_PER_WINDOW,
                "A Resilience4j AtomicRateLimiter per key in a ConcurrentHashMap, with no wait",
                "Fixed windows from the key's first request: nearly twice the limit can pass across an edge."
                        + NO_EVICTION,
                """
                RateLimiterConfig config = RateLimiterConfig.custom()
                        .limitForPeriod($PERMITS).limitRefreshPeriod($WINDOW)
                        .timeoutDuration(Duration.ZERO).build();
                ConcurrentMap<Long, RateLimiter> limiters = new ConcurrentHashMap<>();
                boolean allowed = limiters
                        .computeIfAbsent(key, k -> RateLimiter.of("client", config))
                        .acquirePermission();
                """,
                setup -> {
                    RateLimiterConfig config = RateLimiterConfig.custom()
                            .limitForPeriod((int) setup.limit().permits())
                            .limitRefreshPeriod(setup.limit().window())
                            .timeoutDuration(Duration.ZERO)
                            .build();
                    return PerKey.of(
                            setup,
                            () -> io.github.resilience4j.ratelimiter.RateLimiter.of("client", config),
                            io.github.resilience4j.ratelimiter.RateLimiter::acquirePermission);
                });
    }

    private static Supplier<Bucket> buckets(Limit limit) {
        Bandwidth bandwidth = Bandwidth.builder()
                .capacity(limit.permits())
                .refillGreedy(limit.permits(), limit.window())
                .build();
        return () -> Bucket.builder().addLimit(bandwidth).build();
    }

    private static final class Cached implements Subject {
        private final LoadingCache<Long, Bucket> cache;

        Cached(Limit limit) {
            Supplier<Bucket> buckets = buckets(limit);
            cache = Caffeine.newBuilder().expireAfterAccess(limit.window()).build(key -> buckets.get());
        }

        @Override
        public boolean tryAcquire(long key) {
            return cache.get(key).tryConsume(1);
        }

        @Override
        public void evictExpired() {
            cache.cleanUp();
        }

        /** Waits out maintenance on the common pool, which would otherwise run on into the next sample. */
        @Override
        public void close() {
            cache.cleanUp();
        }
    }
}

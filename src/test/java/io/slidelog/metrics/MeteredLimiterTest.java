package io.slidelog.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slidelog.CountingLimiter;
import io.slidelog.FakeClock;
import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.Without;
import io.slidelog.local.LocalLimiter;
import io.slidelog.local.WhenFull;
import io.slidelog.redis.RedisLimiter;
import io.slidelog.redis.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MeteredLimiterTest {
    private static final Limit ONE_A_DAY = Limit.parse("1/d");

    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final FakeClock clock = new FakeClock();
    private final LocalLimiter.Builder local =
            LocalLimiter.builder().limit(ONE_A_DAY).clock(clock);

    private MeteredLimiter bound(RateLimiter limiter) {
        MeteredLimiter metered = MeteredLimiter.of("api", limiter);
        metered.bindTo(registry);
        return metered;
    }

    private double read(String meter, String... tags) {
        return registry.get("slidelog." + meter)
                .tag("limiter", "api")
                .tags(tags)
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    @Test
    void countsEachChargingCallOnce() throws Exception {
        try (var limiter = bound(local.build())) {
            for (boolean expected : new boolean[] {true, false, false}) {
                assertThat(limiter.tryAcquire(1)).isEqualTo(expected);
                assertThat(limiter.tryAcquire("1")).isEqualTo(expected);
                assertThat(limiter.decide(2, 1).allowed()).isEqualTo(expected);
                assertThat(limiter.decide("2", 1).allowed()).isEqualTo(expected);
                assertThat(limiter.acquire(3, 1, Duration.ZERO)).isEqualTo(expected);
                assertThat(limiter.acquire("3", 1, Duration.ZERO)).isEqualTo(expected);
            }
            limiter.reset(1);
            limiter.reset("2");
            assertThat(limiter.peek(1).allowed()).isTrue();
            assertThat(limiter.peek("2").allowed()).isTrue();

            assertThat(read("requests", "result", "allowed")).isEqualTo(6);
            assertThat(read("requests", "result", "refused")).isEqualTo(12);
        }
    }

    @Test
    void countsPlansHoldsAndLateAnswers() {
        try (var limiter = bound(new CountingLimiter(1).withPlan("pro", 2))) {
            assertThat(limiter.hold(1, 1).cancel()).isTrue();
            assertThat(limiter.plan("pro").decideAsync(1, 2).join().allowed()).isTrue();
            assertThat(limiter.plan("pro").hold(1, 1).allowed()).isFalse();
            limiter.changeLimits(List.of(Limit.parse("3/d")));
            assertThat(limiter.tryAcquire(1)).isTrue();

            assertThat(read("requests", "result", "allowed")).isEqualTo(3);
            assertThat(read("requests", "result", "refused")).isEqualTo(1);
            limiter.plan("pro").close();
            assertThat(registry.getMeters()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRebuiltLimiterTakesOverTheMetersWheneverTheOldOneCloses(boolean closesFirst) {
        var old = bound(local.build());
        old.tryAcquire(1);
        if (closesFirst) {
            old.close();
        }
        try (var rebuilt = bound(local.build())) {
            rebuilt.tryAcquire(2);
            old.close();
            rebuilt.tryAcquire(3);
            assertThat(read("requests", "result", "allowed")).isEqualTo(2);
            assertThat(read("keys.tracked")).isEqualTo(2);
        }
        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void metersChangeHandsBehindACompositeRegistryThatRenamesThem() {
        var composite = new CompositeMeterRegistry().add(registry);
        composite.config().meterFilter(new MeterFilter() {
            @Override
            public Meter.Id map(Meter.Id id) {
                return id.withName(id.getName() + ".v2");
            }
        });
        try (var old = MeteredLimiter.of("api", local.build());
                var rebuilt = MeteredLimiter.of("api", local.build())) {
            old.bindTo(composite);
            rebuilt.bindTo(composite);
            rebuilt.tryAcquire(1);
            assertThat(read("requests.v2", "result", "allowed")).isEqualTo(1);
        }
        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void findsTheLimiterBeneathAnotherWrapper() {
        try (var limiter = bound(MeteredLimiter.of("inner", local.build()))) {
            limiter.tryAcquire(1);
            assertThat(read("keys.tracked")).isEqualTo(1);
        }
    }

    @Test
    void reportsALocalLimitersKeysAndOverflow() {
        LocalLimiter inner = local.maxKeys(2, WhenFull.ALLOW).build();
        try (var limiter = bound(inner)) {
            for (long key = 0; key < 5; key++) {
                limiter.tryAcquire(key);
            }
            assertThat(read("keys.tracked")).isEqualTo(2);
            assertThat(read("overflows")).isEqualTo(3);

            clock.advance(Duration.ofDays(1));
            inner.evictExpired();
            assertThat(read("keys.tracked")).isZero();
            assertThat(limiter.limits()).containsExactly(ONE_A_DAY);
            assertThat(limiter.isShared()).isFalse();
        }
    }

    @Test
    void reportsFallbacksOnceRedisIsGone() throws Exception {
        try (var redis = RedisServer.start()) {
            var limiter = bound(RedisLimiter.builder()
                    .uri(redis.uri())
                    .limit(ONE_A_DAY)
                    .timeout(Duration.ofSeconds(20))
                    .build());
            try (limiter) {
                assertThat(limiter.isShared()).isTrue();
                limiter.tryAcquire(1);
                assertThat(read("fallbacks")).isZero();

                redis.kill();
                limiter.tryAcquire(1);
                assertThat(read("fallbacks")).isEqualTo(1);
                assertThat(read("requests", "result", "allowed")).isEqualTo(2);
            }
            assertThatIllegalStateException().as("after close").isThrownBy(() -> limiter.tryAcquire(1));
        }
    }

    @Test
    void needsNoLettuce() throws Exception {
        assertThat(Without.call("lettuce-core", BindLocal.class)).isEqualTo(1.0);
    }

    public static final class BindLocal implements Callable<Double> {
        @Override
        public Double call() {
            var test = new MeteredLimiterTest();
            try (var limiter = test.bound(test.local.build())) {
                limiter.tryAcquire(1);
                return test.read("keys.tracked");
            }
        }
    }
}

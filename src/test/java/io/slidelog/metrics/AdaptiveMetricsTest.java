package io.slidelog.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.slidelog.FakeClock;
import io.slidelog.adaptive.AdaptiveLimiter;
import io.slidelog.adaptive.Algorithm;
import io.slidelog.adaptive.Outcome;
import io.slidelog.adaptive.Permit;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AdaptiveMetricsTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final FakeClock clock = new FakeClock();
    private final AdaptiveLimiter limiter = AdaptiveLimiter.builder()
            .algorithm(Algorithm.FIXED)
            .limits(1, 3, 9)
            .sampling(4, Duration.ofSeconds(1))
            .queue(1, Duration.ofHours(1))
            .partitions("batch")
            .clock(clock)
            .build();

    @BeforeEach
    void bind() {
        AdaptiveMetrics.of("db", limiter).bindTo(registry);
    }

    private double read(String meter, String... tags) {
        return registry.get("slidelog.adaptive." + meter)
                .tag("limiter", "db")
                .tags(tags)
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    @Test
    void countsCallsByPartition() {
        Permit first = limiter.tryAcquire().orElseThrow();
        assertThat(limiter.partition("batch").tryAcquire()).isPresent();
        assertThat(limiter.partition("batch").tryAcquire()).isPresent();
        assertThat(limiter.partition("batch").tryAcquire()).isEmpty();
        first.complete(Outcome.LOCAL_DROP);

        assertThat(read("limit")).isEqualTo(3);
        assertThat(read("inflight", "partition", "default")).isZero();
        assertThat(read("inflight", "partition", "batch")).isEqualTo(2);
        assertThat(read("admitted", "partition", "default")).isEqualTo(1);
        assertThat(read("completed", "partition", "default", "outcome", "local_drop"))
                .isEqualTo(1);
        assertThat(read("completed", "partition", "default", "outcome", "success"))
                .isZero();
        assertThat(read("rejected", "partition", "batch", "reason", "limit")).isEqualTo(1);

        clock.advance(Duration.ofHours(1));
        limiter.reapExpired();
        assertThat(read("reaped", "partition", "batch")).isEqualTo(2);
    }

    @Test
    void followsTheQueueADrainAndAReset() {
        for (int i = 0; i < 4; i++) {
            assertThat(limiter.acquireAsync().isDone()).isEqualTo(i < 3);
        }
        assertThat(read("queued")).isEqualTo(1);
        assertThat(read("draining")).isZero();

        limiter.beginDrain();
        assertThat(read("draining")).isEqualTo(1);

        limiter.reset();
        assertThat(read("resets")).isEqualTo(1);
        assertThat(read("orphaned", "partition", "default")).isEqualTo(3);
    }

    @Test
    void aRebuiltLimiterTakesOverTheMetersAndClosingRemovesOnlyOnesOwn() {
        AdaptiveMetrics old = AdaptiveMetrics.of("db", limiter);
        old.bindTo(registry);
        AdaptiveLimiter rebuilt = AdaptiveLimiter.builder().limits(1, 7, 9).build();
        AdaptiveMetrics current = AdaptiveMetrics.of("db", rebuilt);
        current.bindTo(registry);
        old.close();
        assertThat(rebuilt.tryAcquire()).isPresent();
        assertThat(read("limit")).isEqualTo(7);
        assertThat(read("admitted", "partition", "default")).isEqualTo(1);

        current.close();
        assertThat(registry.getMeters()).isEmpty();
    }

    @Test
    void givesLatencyInTheRegistrysUnit() {
        for (int i = 0; i < 6; i++) {
            Permit permit = limiter.tryAcquire().orElseThrow();
            clock.advance(Duration.ofMillis(250));
            permit.complete(Outcome.SUCCESS);
        }

        assertThat(read("latency")).isEqualTo(0.25);
        assertThat(read("throughput")).isPositive().isEqualTo(limiter.snapshot().throughput());
        assertThat(read("samples")).isEqualTo(6);
    }
}

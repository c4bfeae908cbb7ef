package io.slidelog.adaptive;

import static io.slidelog.adaptive.Driver.MS;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class LearningTest {
    private static AdaptiveLimiter.Builder builder(Algorithm algorithm) {
        return AdaptiveLimiter.builder().algorithm(algorithm).limits(1, 20, 200);
    }

    @ParameterizedTest
    @EnumSource(names = {"AIMD", "VEGAS", "GRADIENT2"})
    void timeoutsNeverRaiseTheLimit(Algorithm algorithm) {
        for (long latency : new long[] {5 * MS, 100 * MS, 30_000 * MS}) {
            var driver = new Driver(builder(algorithm));
            while (driver.limiter.snapshot().samples() < 500) {
                driver.saturate(1, latency, Outcome.OVERLOAD);
            }
            assertThat(driver.limits).allMatch(limit -> limit <= 20);
            assertThat(driver.limiter.limit()).isLessThan(20);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"AIMD", "VEGAS", "GRADIENT2"})
    void movesBetweenItsBoundsInClampedSteps(Algorithm algorithm) {
        var driver = new Driver(AdaptiveLimiter.builder()
                .algorithm(algorithm)
                .limits(10, 50, 90)
                .maxStep(2, 3));
        driver.saturate(400, 50 * MS, Outcome.SUCCESS);
        assertThat(driver.limiter.limit()).isEqualTo(90);
        driver.saturate(400, 50 * MS, Outcome.OVERLOAD);
        assertThat(driver.limiter.limit()).isEqualTo(10);
        driver.saturateDependency(400, 30, 50 * MS);

        assertThat(driver.limits).allMatch(limit -> limit >= 10 && limit <= 90);
        for (int i = 1; i < driver.limits.size(); i++) {
            assertThat(driver.limits.get(i) - driver.limits.get(i - 1)).isBetween(-3, 2);
        }
    }

    @Test
    void fixedNeverMoves() {
        var driver = new Driver(builder(Algorithm.FIXED));
        driver.saturate(50, 50 * MS, Outcome.SUCCESS);
        driver.saturate(50, 50 * MS, Outcome.OVERLOAD);
        assertThat(driver.limits).containsOnly(20);
    }

    @Test
    void samplesWithoutTimeMoveNothing() {
        var driver = new Driver(builder(Algorithm.VEGAS));
        driver.clock.advance(Duration.ofHours(1));
        driver.saturate(99, MS, Outcome.OVERLOAD);
        assertThat(driver.limits).containsOnly(20);
        driver.saturate(1, MS, Outcome.OVERLOAD);
        assertThat(driver.limiter.limit()).isLessThan(20);
    }

    @Test
    void timeWithoutSamplesMovesNothing() {
        var driver = new Driver(builder(Algorithm.VEGAS).sampling(30, Duration.ofSeconds(1)));
        driver.rounds(29, 1, inFlight -> 10_000 * MS, Outcome.OVERLOAD);
        assertThat(driver.limits).containsOnly(20);
        driver.rounds(1, 1, inFlight -> 10_000 * MS, Outcome.OVERLOAD);
        assertThat(driver.limiter.limit()).isLessThan(20);
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCAL_DROP", "IGNORED"})
    void callsThatSayNothingAreNoSamples(Outcome outcome) {
        var driver = new Driver(builder(Algorithm.VEGAS));
        driver.saturate(100, 50 * MS, outcome);
        assertThat(driver.limits).containsOnly(20);
        assertThat(driver.limiter.snapshot().samples()).isZero();
        assertThat(driver.limiter.snapshot().total().rejected()).containsEntry(Rejection.LIMIT, 100L);
    }

    @ParameterizedTest
    @EnumSource(names = {"AIMD", "VEGAS", "GRADIENT2"})
    void anUnusedLimitDoesNotGrow(Algorithm algorithm) {
        var driver = new Driver(builder(algorithm));
        driver.rounds(200, 9, inFlight -> 50 * MS, Outcome.SUCCESS);
        assertThat(driver.limits).containsOnly(20);
    }

    @ParameterizedTest
    @EnumSource(names = {"AIMD", "VEGAS", "GRADIENT2"})
    void failingFastIsNoSignOfHealth(Algorithm algorithm) {
        var driver = new Driver(builder(algorithm));
        driver.saturate(10, 50 * MS, Outcome.SUCCESS);
        driver.saturate(200, MS, Outcome.DEPENDENCY_FAILURE);
        int before = driver.limiter.limit();
        driver.saturate(1000, MS, Outcome.DEPENDENCY_FAILURE);
        assertThat(driver.limiter.limit()).isEqualTo(before);

        driver.limits.clear();
        driver.saturate(10, 50 * MS, Outcome.SUCCESS);
        assertThat(driver.limits).isSorted().last().matches(limit -> limit > before);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 3_600_000 * MS})
    void oneFreakSampleChangesNothing(long freakNanos) {
        for (Algorithm algorithm : List.of(Algorithm.VEGAS, Algorithm.GRADIENT2)) {
            var driver = new Driver(builder(algorithm));
            driver.rounds(1, 1, inFlight -> freakNanos, Outcome.SUCCESS);
            driver.saturate(30, 50 * MS, Outcome.SUCCESS);
            assertThat(driver.limits).isSorted().last().matches(limit -> limit > 25);
        }
    }

    @Test
    void theWindowLeavesOutItsExtremes() {
        var window = new SampleWindow();
        for (long nanos : new long[] {Long.MAX_VALUE, 10, 1, 30, 20}) {
            window.addLatency(nanos);
        }
        assertThat(window.latency()).isEqualTo(20);
    }

    @Test
    void aRunWithoutTheRareSlowCallsIsNotTakenForTheMean() {
        var driver = new Driver(builder(Algorithm.VEGAS));
        var random = new Random(1);
        for (int call = 0; call < 30_000; call++) {
            driver.rounds(1, 1, inFlight -> (random.nextInt(10) == 0 ? 100 : 10) * MS, Outcome.SUCCESS);
            if (call > 3000) {
                assertThat(driver.limiter.snapshot().latency().toMillis()).isBetween(15L, 23L);
            }
        }
    }

    @Test
    void aSlowCallCountsAsOverload() {
        var driver = new Driver(builder(Algorithm.AIMD).slowCall(Duration.ofMillis(75)));
        assertThat(driver.saturateDependency(600, 40, 50 * MS)).isBetween(45.0, 62.0);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20, 200})
    void vegasFindsTheCapacityFromAnyStart(int initial) {
        var driver = new Driver(AdaptiveLimiter.builder().limits(1, initial, 200));
        assertThat(driver.saturateDependency(1000, 16, 50 * MS)).isBetween(16.0, 24.0);
    }

    @Test
    void vegasDoesNotCreepUpUnderLastingSaturation() {
        var driver = new Driver(builder(Algorithm.VEGAS));
        assertThat(driver.saturateDependency(20_000, 40, 50 * MS)).isBetween(40.0, 56.0);
    }

    @ParameterizedTest
    @ValueSource(longs = {10 * MS, 65 * MS, 500 * MS})
    void vegasFollowsALastingChangeOfLatency(long nanos) {
        var driver = new Driver(builder(Algorithm.VEGAS));
        driver.saturateDependency(200, 40, 50 * MS);
        assertThat(driver.saturateDependency(2000, 40, nanos)).isBetween(40.0, 56.0);
    }

    @Test
    void vegasProbesInSmallStepsToo() {
        var driver = new Driver(AdaptiveLimiter.builder().limits(1, 200, 200).maxStep(1, 1));
        assertThat(driver.saturateDependency(4000, 40, 50 * MS)).isBetween(36.0, 56.0);
    }

    @Test
    void slowCallBoundsLatencyWhenManyLimitersShareADependency() {
        List<Driver> clients = IntStream.range(0, 10)
                .mapToObj(i -> new Driver(
                        AdaptiveLimiter.builder().limits(1, 5 + i, 200).slowCall(Duration.ofMillis(100))))
                .toList();
        LongSummaryStatistics millis = new LongSummaryStatistics();
        for (int round = 0; round < 3000; round++) {
            int inFlight =
                    clients.stream().mapToInt(client -> client.limiter.limit()).sum();
            long nanos = 50 * MS * Math.max(100, inFlight) / 100;
            clients.forEach(client -> client.saturate(1, nanos, Outcome.SUCCESS));
            millis.accept(nanos / MS);
        }
        assertThat(millis.getMax()).isLessThan(125);
    }

    @Test
    void gradient2CutsWhenLatencyJumps() {
        var driver = new Driver(builder(Algorithm.GRADIENT2));
        driver.saturate(200, 50 * MS, Outcome.SUCCESS);
        int before = driver.limiter.limit();
        driver.saturate(30, 200 * MS, Outcome.SUCCESS);
        assertThat(driver.limiter.limit()).isLessThan(before / 2);
    }

    @Test
    void learningGoesOnAfterTheClockStepsBack() {
        var driver = new Driver(builder(Algorithm.VEGAS));
        driver.saturate(3, 50 * MS, Outcome.SUCCESS);
        int before = driver.limiter.limit();
        driver.saturate(1, -3_600_000 * MS, Outcome.SUCCESS);
        assertThat(driver.limiter.limit()).isEqualTo(before);
        driver.saturate(10, 50 * MS, Outcome.SUCCESS);
        assertThat(driver.limiter.limit()).isGreaterThan(before);
    }
}

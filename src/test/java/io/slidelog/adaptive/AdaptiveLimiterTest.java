package io.slidelog.adaptive;

import static io.slidelog.adaptive.Driver.MS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class AdaptiveLimiterTest {
    private final Driver driver =
            new Driver(AdaptiveLimiter.builder().limits(1, 2, 10).partitions("reads", "writes"));
    private final AdaptiveLimiter limiter = driver.limiter;

    private long completed(Outcome outcome) {
        return limiter.snapshot().total().completed().get(outcome);
    }

    @Test
    void aPermitCountsOnce() {
        List<Permit> permits = driver.take(5);
        assertThat(permits).hasSize(2);
        assertThat(permits.get(0).complete(Outcome.SUCCESS)).isTrue();
        assertThat(permits.get(0).complete(Outcome.OVERLOAD)).isFalse();
        assertThat(driver.take(5)).hasSize(1);
        assertThat(permits.get(0).complete(Outcome.OVERLOAD))
                .as("once another holds its place")
                .isFalse();
        assertThat(completed(Outcome.OVERLOAD)).isZero();
    }

    @Test
    void partitionsShareTheLimitAndCountApart() {
        assertThat(limiter.partition("reads").tryAcquire()).isPresent();
        assertThat(limiter.tryAcquire()).isPresent();
        assertThat(QueueTest.reason(limiter.partition("writes").acquireAsync())).isEqualTo(Rejection.LIMIT);

        var partitions = limiter.snapshot().partitions();
        assertThat(partitions.keySet()).containsExactly("default", "reads", "writes");
        assertThat(partitions.values()).extracting(Snapshot.Counts::inFlight).containsExactly(1, 1, 0);
        assertThat(partitions.get("writes").rejected()).containsEntry(Rejection.LIMIT, 1L);
    }

    @Test
    void reapsOnlyAbandonedPermitsAndLearnsNothingFromThem() {
        Permit abandoned = limiter.tryAcquire().orElseThrow();
        driver.clock.advance(1);
        Permit younger = limiter.tryAcquire().orElseThrow();
        driver.clock.advance(Duration.ofMinutes(5).minusNanos(1));
        assertThat(limiter.reapExpired()).isOne();
        assertThat(abandoned.complete(Outcome.SUCCESS)).isFalse();
        assertThat(limiter.snapshot().inFlight()).isOne();
        assertThat(limiter.snapshot().samples()).isZero();
        assertThat(younger.complete(Outcome.SUCCESS)).isTrue();
    }

    @Test
    void abandonedPermitsAreReapedBeforeACallIsRefused() {
        var leaking = new Driver(AdaptiveLimiter.builder());
        assertThat(leaking.take(19)).hasSize(19);
        leaking.clock.advance(1);
        Permit younger = leaking.take(1).get(0);
        leaking.clock.advance(Duration.ofMinutes(5).minusNanos(2));
        assertThat(leaking.take(1)).isEmpty();
        leaking.clock.advance(1);
        assertThat(leaking.take(30)).hasSize(19);
        assertThat(younger.complete(Outcome.SUCCESS)).isTrue();

        leaking.take(1);
        leaking.clock.advance(Duration.ofMinutes(5));
        assertThat(leaking.limiter.acquireAsync()).isCompleted();
        assertThat(leaking.limiter.snapshot().total().reaped()).isEqualTo(39);
    }

    @Test
    void aWaitingThreadGetsAPermitThatExpiredMeanwhile() throws Exception {
        // The clock is read for the first permit, on entering the queue, and when the wait is over.
        var times = List.of(0L, 0L, Duration.ofHours(1).toNanos()).iterator();
        AdaptiveLimiter leaking = AdaptiveLimiter.builder()
                .limits(1, 1, 1)
                .queue(1, Duration.ofMillis(1))
                .clock(times::next)
                .build();
        assertThat(leaking.tryAcquire()).isPresent();
        assertThat(leaking.acquire()).isNotNull();
        assertThat(leaking.snapshot().total().reaped()).isOne();
    }

    @Test
    void oldPermitsCannotTouchANewGeneration() {
        driver.saturate(100, 50 * MS, Outcome.SUCCESS);
        List<Permit> old = driver.take(20);
        assertThat(old).hasSize(10);
        limiter.beginDrain();
        limiter.reset();
        assertThat(driver.take(20)).hasSize(2);

        Snapshot before = limiter.snapshot();
        assertThat(old).noneMatch(permit -> permit.complete(Outcome.OVERLOAD));
        assertThat(limiter.snapshot()).isEqualTo(before);
        assertThat(before.generation()).isOne();
        assertThat(before.latency()).isZero();
        assertThat(before.total().orphaned()).isEqualTo(10);
    }

    @Test
    void theSnapshotShowsTheLastWindow() {
        var steady =
                new Driver(AdaptiveLimiter.builder().algorithm(Algorithm.FIXED).limits(1, 1, 1));
        steady.saturate(100, 10 * MS, Outcome.SUCCESS);
        assertThat(steady.limiter.snapshot().latency()).hasMillis(10);
        assertThat(steady.limiter.snapshot().throughput()).isEqualTo(100);
    }

    @Test
    void executeReturnsOrThrowsWhatTheCallDoes() throws Exception {
        int status = limiter.execute(() -> 503, (code, failure) -> code == 503 ? Outcome.OVERLOAD : Outcome.SUCCESS);
        assertThat(status).isEqualTo(503);
        for (Exception failure : List.of(new IOException(), new TimeoutException(), new InterruptedException())) {
            assertThatThrownBy(() -> limiter.execute(() -> {
                        throw failure;
                    }))
                    .isSameAs(failure);
        }
        assertThat(completed(Outcome.OVERLOAD)).isEqualTo(2);
        assertThat(completed(Outcome.DEPENDENCY_FAILURE)).isOne();
        assertThat(completed(Outcome.IGNORED)).isOne();
    }

    @Test
    void aRejectedCallIsNotMade() {
        driver.take(2);
        List<String> calls = new ArrayList<>();
        assertThatThrownBy(() -> limiter.execute(() -> calls.add("sync"))).isInstanceOf(RejectedException.class);
        assertThat(QueueTest.reason(limiter.executeAsync(() -> CompletableFuture.completedFuture(calls.add("async")))))
                .isEqualTo(Rejection.LIMIT);
        assertThat(calls).isEmpty();
    }

    @Test
    void aStageHoldsItsPermitUntilItEndsEvenIfTheCallerLeft() {
        var stage = new CompletableFuture<String>();
        limiter.executeAsync(() -> stage.thenApply(String::length)).cancel(true);
        assertThat(limiter.snapshot().inFlight()).isOne();
        stage.completeExceptionally(new TimeoutException());
        assertThat(completed(Outcome.OVERLOAD)).isOne();
    }

    @Test
    void aStageThatNeverStartsGivesItsPermitBack() {
        assertThat(limiter.executeAsync(() -> null)).isCompletedExceptionally();
        assertThat(limiter.executeAsync(() -> {
                    throw new AssertionError();
                }))
                .isCompletedExceptionally();
        assertThat(completed(Outcome.DEPENDENCY_FAILURE)).isEqualTo(2);
    }

    @Test
    void aBrokenClassifierIsContainedAndCounted() throws Exception {
        assertThat(limiter.<String>execute(() -> "a", (result, failure) -> null))
                .isEqualTo("a");
        assertThat(limiter.executeAsync(() -> CompletableFuture.completedFuture("b"), (result, failure) -> {
                    throw new AssertionError("on purpose");
                }))
                .isCompletedWithValue("b");
        assertThat(limiter.snapshot().classifierFailures()).isEqualTo(2);
        assertThat(completed(Outcome.IGNORED)).isEqualTo(2);
    }

    @Test
    void observersRunOutsideTheLockAndABrokenOneStopsNoOther() {
        var self = new AtomicReference<AdaptiveLimiter>();
        List<String> heard = new ArrayList<>();
        Observer broken = new Observer() {
            @Override
            public void onRejected(String partition, Rejection reason) {
                throw new AssertionError("on purpose");
            }
        };
        Observer listening = new Observer() {
            @Override
            public void onLimitChanged(int from, int to) {
                hear(from + " to " + to);
            }

            @Override
            public void onRejected(String partition, Rejection reason) {
                hear(partition + " " + reason);
            }

            @Override
            public void onCompleted(String partition, Outcome outcome, long latencyNanos) {
                hear(outcome.name());
            }

            private void hear(String event) {
                // Another thread could not take a snapshot if this one held the lock.
                CompletableFuture.supplyAsync(self.get()::snapshot)
                        .orTimeout(20, TimeUnit.SECONDS)
                        .join();
                heard.add(event);
            }
        };
        var observed = new Driver(AdaptiveLimiter.builder()
                .limits(1, 2, 2)
                .sampling(4, Duration.ofMillis(1))
                .observer(broken)
                .observer(listening));
        self.set(observed.limiter);
        observed.saturate(2, MS, Outcome.OVERLOAD);
        observed.limiter.reset();

        assertThat(String.join(", ", heard))
                .isEqualTo("default LIMIT, OVERLOAD, OVERLOAD, default LIMIT, OVERLOAD, OVERLOAD, 2 to 1, 1 to 2");
        assertThat(observed.limiter.snapshot().observerFailures()).isEqualTo(2);
    }

    @Test
    void badArgumentsAreNamed() {
        refused("min must be from 1", () -> AdaptiveLimiter.builder().limits(0, 1, 1));
        refused("initial must be from 2 to 4", () -> AdaptiveLimiter.builder().limits(2, 5, 4));
        refused("max must be from 5", () -> AdaptiveLimiter.builder().limits(5, 5, 4));
        refused(
                "limits may be set once",
                () -> AdaptiveLimiter.builder().limits(1, 1, 1).limits(1, 1, 1));
        refused("decrease", () -> AdaptiveLimiter.builder().maxStep(1, 0));
        refused("minSamples", () -> AdaptiveLimiter.builder().sampling(2, Duration.ofSeconds(1)));
        refused("maxWait", () -> AdaptiveLimiter.builder().queue(1, Duration.ZERO));
        refused("but was \"a\"", () -> AdaptiveLimiter.builder().partitions("a", "a"));
        refused(
                "from 1 to 64",
                () -> AdaptiveLimiter.builder()
                        .partitions(
                                IntStream.range(0, 65).mapToObj(i -> "p" + i).toArray(String[]::new)));
        refused("[default, reads, writes]", () -> limiter.partition("raeds"));
        refused("classifier", () -> limiter.execute(() -> 1, null));
        assertThat(limiter.snapshot().inFlight()).isZero();
        refused("outcome", () -> limiter.tryAcquire().orElseThrow().complete(null));
    }

    private static void refused(String message, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(message);
    }
}

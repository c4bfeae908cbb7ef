package io.slidelog.upstream;

import static io.slidelog.upstream.Script.HOST;
import static io.slidelog.upstream.Script.headers;
import static io.slidelog.upstream.VirtualTime.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slidelog.FakeClock;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** Waiting: its order, its bounds, and giving up. */
class QueueTest {
    private static UpstreamLimiter.Builder onePerSecond() {
        return UpstreamLimiter.builder().limit(1, Duration.ofSeconds(1));
    }

    private static UpstreamLimitException failureOf(CompletableFuture<Permit> future) {
        assertThat(future).isCompletedExceptionally();
        return (UpstreamLimitException) future.handle((permit, e) -> e).join();
    }

    @Test
    void servesInOrderOfArrivalButPassesABlockedMethod() {
        Script api = new Script(onePerSecond().methodLimit("slow", 1, Duration.ofSeconds(10)));
        api.take("slow").close();
        List<String> served = new ArrayList<>();
        for (String method : List.of("slow", "b", "a", "b", "slow", "a")) {
            var unused = api.limiter.acquireAsync(HOST, method).thenAccept(permit -> {
                served.add(method + "@" + api.time.now() / SECOND);
                permit.close();
            });
        }
        api.time.advance(30 * SECOND);
        assertThat(served).containsExactly("b@1", "a@2", "b@3", "a@4", "slow@10", "slow@20");
        assertThat(api.time.pendingTasks()).isZero();
    }

    @Test
    void theQueueIsBoundedAndCancellingFreesAPlace() {
        Script api = new Script(onePerSecond().maxQueue(1));
        api.take("a").close();
        var first = api.limiter.acquireAsync(HOST, "a");
        assertThat(failureOf(api.limiter.acquireAsync(HOST, "a"))).hasMessageContaining("maxQueue (1)");

        first.cancel(false);
        assertThat(api.time.pendingTasks()).isZero();
        var next = api.limiter.acquireAsync(HOST, "a");
        api.time.advance(SECOND);
        assertThat(next).isCompleted();
    }

    @Test
    void aPermitCancelledOnItsWayIsNotCharged() {
        Script api = new Script();
        Permit probe = api.take("a");
        var waiting = api.limiter.acquireAsync(HOST, "a");
        probe.report(200, headers("X-App-Rate-Limit: 2:60"));
        assertThat(api.left()).containsExactly(0L);
        waiting.cancel(false);
        api.time.advance(0);
        assertThat(api.left()).containsExactly(1L);
    }

    @Test
    void theWaitIsBounded() {
        Script api = new Script(UpstreamLimiter.builder().maxWait(Duration.ofSeconds(3)));
        api.take("a");
        var waiting = api.limiter.acquireAsync(HOST, "a");
        api.time.advance(3 * SECOND - 1);
        assertThat(waiting).isNotDone();
        api.time.advance(1);
        assertThat(failureOf(waiting)).hasMessage("No permit for a on api.test: no room within maxWait (PT3S)");
        assertThat(failureOf(waiting).retryAfter()).isEmpty();
    }

    @Test
    void aHopelessWaitEndsAtOnce() {
        Script api = new Script();
        Permit probe = api.take("a");
        var waiting = api.limiter.acquireAsync(HOST, "a");
        probe.report(429, headers("Retry-After: 3600"));
        api.time.advance(0);
        assertThat(failureOf(waiting).retryAfter()).contains(Duration.ofHours(1));
        assertThat(failureOf(api.limiter.acquireAsync(HOST, "b")).retryAfter()).contains(Duration.ofHours(1));
    }

    @Test
    void aWaiterFollowsALostProbe() {
        Script api = new Script();
        api.take("a");
        var waiting = api.limiter.acquireAsync(HOST, "a");
        api.time.advance(10 * SECOND);
        assertThat(waiting).isCompleted();
    }

    @Test
    void aLongQueueThatReportsAtOnceDoesNotRecurse() {
        Script api = new Script();
        Permit probe = api.take("a");
        List<CompletableFuture<Void>> calls = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            calls.add(api.limiter.acquireAsync(HOST, "path" + i % 5000).thenAccept(Permit::close));
        }
        probe.close();
        api.time.advance(0);
        assertThat(calls).allMatch(call -> call.isDone() && !call.isCompletedExceptionally());
    }

    @Test
    void thousandsWhoWaitAddNoWorkToAnotherCall() {
        // Looking at a scope allocates, so the bytes count the scopes looked at, whatever the load on the machine.
        assertThat(bytesForCallsBeside(3000)).isLessThan(2 * bytesForCallsBeside(1));
    }

    private static long bytesForCallsBeside(int pausedMethods) {
        Script api = new Script(UpstreamLimiter.builder().maxMethods(pausedMethods + 2));
        for (int i = 0; i < pausedMethods; i++) {
            api.call("m" + i, 429, "X-Rate-Limit-Type: method", "Retry-After: 60");
            assertThat(api.limiter.acquireAsync(HOST, "m" + i)).isNotDone();
        }
        var thread = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = thread.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < 100; i++) {
            api.call("new" + i, 200);
            api.limiter.tryAcquire("other.test", "a").orElseThrow().report(429, headers("Retry-After: 0.001"));
            api.time.advance(VirtualTime.MILLISECOND);
        }
        return thread.getCurrentThreadAllocatedBytes() - before;
    }

    @Test
    void blockedThreadsNeedNoTimerAndWakeEachOther() throws Exception {
        Timer forbidden = (delay, task) -> {
            throw new AssertionError("asked for a timer");
        };
        UpstreamLimiter limiter =
                UpstreamLimiter.builder().limit(2, Duration.ofMillis(20)).build(forbidden, new SplittableRandom(1));
        long start = System.nanoTime();
        List<Future<?>> calls = new ArrayList<>();
        for (int i = 0; i < 16; i++) {
            FutureTask<?> call = new FutureTask<>(() -> {
                limiter.acquire(HOST, "a").close();
                return null;
            });
            calls.add(call);
            new Thread(call).start();
        }
        for (Future<?> call : calls) {
            call.get();
        }
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofMillis(140));
    }

    @Test
    void anInterruptedCallerLeavesTheQueueUncharged() throws Exception {
        FakeClock clock = new FakeClock();
        UpstreamLimiter limiter = onePerSecond().maxQueue(1).clock(clock).build();
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> limiter.acquire(HOST, "a")).isInstanceOf(InterruptedException.class);
        limiter.acquire(HOST, "a").report(200, Map.of());

        FutureTask<Permit> call = new FutureTask<>(() -> limiter.acquire(HOST, "a"));
        Thread thread = new Thread(call);
        thread.start();
        while (thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        thread.interrupt();
        assertThatThrownBy(call::get).hasCauseInstanceOf(InterruptedException.class);
        clock.advance(SECOND);
        assertThat(limiter.tryAcquire(HOST, "a")).isPresent();
    }

    @Test
    void aClockThatStandsStillDoesNotHangACaller() throws Exception {
        UpstreamLimiter limiter = UpstreamLimiter.builder()
                .clock(new FakeClock())
                .maxWait(Duration.ofMillis(20))
                .build();
        limiter.acquire(HOST, "a");
        assertThatThrownBy(() -> limiter.acquire(HOST, "a")).isInstanceOf(UpstreamLimitException.class);
    }
}

package io.slidelog.local;

import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.FakeClock;
import io.slidelog.Hold;
import io.slidelog.Limit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The clock stands still and the window is an hour, so only a refund, a reset or a new limit ends a wait. */
class WaitingTest {
    private final FakeClock clock = new FakeClock();
    private final AtomicInteger readings = new AtomicInteger();
    private final LocalLimiter limiter = LocalLimiter.builder()
            .limit(10, ofHours(1))
            .clock(() -> {
                readings.incrementAndGet();
                return clock.getAsLong();
            })
            .build();

    private FutureTask<Boolean> waiter(int permits) throws InterruptedException {
        FutureTask<Boolean> task = new FutureTask<>(() -> limiter.acquire("k", permits, ofHours(9)));
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        return task;
    }

    @Test
    void aSmallRequestWaitsBehindALargeOne() throws Exception {
        Hold hold = limiter.hold("k", 5);
        FutureTask<Boolean> large = waiter(10);
        FutureTask<Boolean> small = waiter(1);
        assertThat(limiter.acquire("k", 1, Duration.ZERO)).isFalse();
        assertThat(limiter.acquire("other", 1, Duration.ZERO)).isTrue();
        hold.cancel();
        assertThat(large.get()).isTrue();
        assertThat(small).isNotDone();
        limiter.reset("k");
        assertThat(small.get()).isTrue();
    }

    @Test
    void onlyTheWaiterWhoseTurnItIsWakes() throws Exception {
        limiter.decide("k", 10);
        List<FutureTask<Boolean>> waiters = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            waiters.add(waiter(1));
        }
        readings.set(0);
        for (int i = 0; i < waiters.size(); i++) {
            limiter.changeLimits(List.of(new Limit(11 + i, ofHours(1))));
            assertThat(waiters.get(i).get()).isTrue();
        }
        // If all of them asked at every turn, that would be 1,275 readings.
        assertThat(readings.get()).isLessThan(6 * waiters.size());
    }

    @Test
    void aWaiterThatLeavesPassesItsTurnOn() throws Exception {
        limiter.decide("k", 5);
        FutureTask<Boolean> large = waiter(10);
        FutureTask<Boolean> small = waiter(1);
        large.cancel(true);
        assertThat(small.get()).isTrue();
    }
}

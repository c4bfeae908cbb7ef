package io.slidelog.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class AdaptiveRaceTest {
    private final AdaptiveLimiter limiter = AdaptiveLimiter.builder()
            .limits(2, 2, 2)
            .queue(3, Duration.ofNanos(50_000))
            .build();
    private final AtomicInteger inside = new AtomicInteger();
    private final AtomicInteger most = new AtomicInteger();

    @Test
    void neverExceedsTheLimitOrLosesAPermitAmidTimeOutsCancelsAndInterrupts() throws Exception {
        race(this::call);
        assertThat(most).hasValueBetween(1, 2);
        assertSettled();
    }

    @Test
    void everyPermitIsAccountedForAmidDrainsAndResets() throws Exception {
        race(random -> {
            switch (random.nextInt(50)) {
                case 0 -> limiter.beginDrain();
                case 1, 2, 3 -> limiter.reset();
                default -> call(random);
            }
        });
        assertSettled();
    }

    private void call(Random random) {
        switch (random.nextInt(4)) {
            case 0 -> limiter.tryAcquire().ifPresent(this::use);
            case 1 -> {
                var future = limiter.acquireAsync();
                var unused = future.thenAccept(this::use);
                future.cancel(false);
            }
            default -> {
                try {
                    use(limiter.acquire());
                } catch (RejectedException | InterruptedException expected) {
                    // Neither leaves a permit held, which assertSettled checks.
                }
            }
        }
    }

    private void use(Permit permit) {
        most.accumulateAndGet(inside.incrementAndGet(), Math::max);
        for (int i = 0; i < 50; i++) {
            Thread.onSpinWait();
        }
        inside.decrementAndGet();
        permit.complete(Outcome.SUCCESS);
    }

    private static void race(Consumer<Random> action) throws Exception {
        List<Thread> threads = new ArrayList<>();
        List<FutureTask<Boolean>> tasks = new ArrayList<>();
        for (int seed = 0; seed < 8; seed++) {
            Random random = new Random(seed);
            tasks.add(new FutureTask<>(
                    () -> {
                        for (int i = 0; i < 10_000; i++) {
                            action.accept(random);
                            if (i % 20 == 0) {
                                threads.get(random.nextInt(threads.size())).interrupt();
                            }
                        }
                    },
                    true));
            threads.add(new Thread(tasks.get(seed)));
        }
        threads.forEach(Thread::start);
        for (var task : tasks) {
            task.get();
        }
    }

    private void assertSettled() {
        Snapshot snapshot = limiter.snapshot();
        long completed = snapshot.total().completed().values().stream()
                .mapToLong(count -> count)
                .sum();
        assertThat(snapshot.inFlight()).isZero();
        assertThat(snapshot.queued()).isZero();
        assertThat(snapshot.total().admitted())
                .isPositive()
                .isEqualTo(completed + snapshot.total().orphaned());
    }
}

package io.slidelog.local;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.FakeClock;
import io.slidelog.Race;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Threads on one key. Stalling a caller in the clock gives the same interleaving on every run. */
class DesignRaceTest {
    private static final String THREAD_SAFE = "io.slidelog.local.Designs#threadSafe";

    private final FakeClock clock = new FakeClock();
    private final AtomicReference<Thread> intruder = new AtomicReference<>();
    private boolean locksNothing;

    /** The first reading after {@link #intruder} is set stalls until that thread has finished or waits for a lock. */
    private long stallingClock() {
        long reading = clock.getAsLong();
        Thread other = intruder.getAndSet(null);
        if (other != null) {
            other.start();
            while (locksNothing ? other.isAlive() : other.getState() == Thread.State.RUNNABLE) {
                LockSupport.parkNanos(1000);
            }
        }
        return reading;
    }

    /** Runs {@code second} in the middle of {@code first}, and counts the trues. */
    private int interleave(BooleanSupplier first, BooleanSupplier second) throws Exception {
        FutureTask<Boolean> task = new FutureTask<>(second::getAsBoolean);
        intruder.set(new Thread(task));
        return (first.getAsBoolean() ? 1 : 0) + (task.get() ? 1 : 0);
    }

    private LocalLimiter stalling(Design design, String limit) {
        locksNothing = design.promise() == Design.Promise.NONE;
        // Built a nanosecond late, so that a sliding counter's slice ends at the time of the first charge.
        clock.advance(1);
        LocalLimiter limiter =
                Designs.builder(design, limit).clock(this::stallingClock).build();
        clock.advance(-1);
        return limiter;
    }

    @ParameterizedTest
    @EnumSource
    void onlyTheRacyDesignGivesTheLastPermitTwice(Design design) throws Exception {
        for (int limit = 1; limit <= 6; limit++) {
            LocalLimiter limiter = stalling(design, limit + "/1h");
            for (int i = 1; i < limit; i++) {
                limiter.tryAcquire(1);
            }
            assertThat(interleave(() -> limiter.tryAcquire(1), () -> limiter.tryAcquire(1)))
                    .isEqualTo(design.promise() == Design.Promise.NONE ? 2 : 1);
        }
    }

    @ParameterizedTest
    @MethodSource(THREAD_SAFE)
    void aSweepInsideACallLosesNoCharge(Design design) throws Exception {
        LocalLimiter limiter = stalling(design, "1/10s");
        limiter.tryAcquire(1);
        clock.advance(ofSeconds(10));
        int allowed = interleave(() -> limiter.tryAcquire(1), () -> {
            limiter.evictExpired();
            return limiter.tryAcquire(1);
        });
        assertThat(allowed).isEqualTo(1);
        assertThat(limiter.tryAcquire(1)).isFalse();
    }

    @ParameterizedTest
    @MethodSource(THREAD_SAFE)
    void aCallInsideASweepLosesNoCharge(Design design) throws Exception {
        LocalLimiter limiter = stalling(design, "1/10s");
        limiter.tryAcquire(1);
        clock.advance(ofSeconds(10));
        BooleanSupplier sweep = () -> {
            limiter.evictExpired();
            return false;
        };
        assertThat(interleave(sweep, () -> limiter.tryAcquire(1))).isEqualTo(1);
        assertThat(limiter.tryAcquire(1)).isFalse();
    }

    @ParameterizedTest
    @MethodSource(THREAD_SAFE)
    void threeThreadsShareEachRefillOfTwo(Design design) throws Exception {
        rounds(design, 2, false);
    }

    @ParameterizedTest
    @MethodSource(THREAD_SAFE)
    void sweepsRacingCallsLoseNoCharge(Design design) throws Exception {
        rounds(design, 1, true);
    }

    private void rounds(Design design, int limit, boolean sweep) throws Exception {
        LocalLimiter limiter =
                Designs.builder(design, limit + "/1s").clock(clock).build();
        long fewest = design.promise() == Design.Promise.NEVER_OVER ? 0 : limit;
        AtomicLong allowed = new AtomicLong();
        CyclicBarrier nextSecond = new CyclicBarrier(3, () -> {
            assertThat(allowed.getAndSet(0)).isBetween(fewest, (long) limit);
            clock.advance(ofSeconds(1));
        });
        Race.sum(3, thread -> {
            for (int round = 0; round < 300; round++) {
                if (sweep && thread == 0) {
                    limiter.evictExpired();
                } else if (limiter.tryAcquire(1)) {
                    allowed.incrementAndGet();
                }
                nextSecond.await();
            }
            return 0;
        });
    }

    /** Each round's flood has expired by the next, so tables shrink and grow while threads race on new keys. */
    @ParameterizedTest
    @MethodSource(THREAD_SAFE)
    void newKeysRacingEvictionAndResizingGetOneQuotaEach(Design design) throws Exception {
        LocalLimiter limiter = Designs.builder(design, "1/1s").clock(clock).build();
        CyclicBarrier nextRound = new CyclicBarrier(3, () -> clock.advance(ofSeconds(1)));
        long allowed = Race.sum(3, thread -> {
            long mine = 0;
            for (int round = 0; round < 30; round++) {
                nextRound.await();
                for (int key = 0; key < 2000; key++) {
                    mine += limiter.tryAcquire(round * 1000L + key) ? 1 : 0;
                }
            }
            return mine;
        });
        long exact = 30 * 2000;
        assertThat(allowed).isBetween(design.promise() == Design.Promise.NEVER_OVER ? exact / 2 : exact, exact);
    }

    @ParameterizedTest
    @MethodSource("io.slidelog.local.Designs#withMaxKeys")
    void callersRacingForTheLastPlaceWithOneKeyAreBothTracked(Design design) throws Exception {
        LocalLimiter limiter = Designs.builder(design, "1/1h")
                .maxKeys(1, WhenFull.ALLOW)
                .clock(this::stallingClock)
                .build();
        assertThat(interleave(() -> limiter.tryAcquire(1), () -> limiter.tryAcquire(1)))
                .isEqualTo(1);
        assertThat(limiter.overflowCount()).isZero();
    }

    @ParameterizedTest
    @MethodSource("io.slidelog.local.Designs#withMaxKeys")
    void racingKeysFillMaxKeysExactly(Design design) throws Exception {
        LocalLimiter limiter = Designs.builder(design, "1/1h")
                .maxKeys(3000, WhenFull.REFUSE)
                .clock(clock)
                .build();
        long allowed = Race.sum(4, thread -> {
            long mine = 0;
            for (int key = 0; key < 2000; key++) {
                mine += limiter.tryAcquire(4L * key + thread) ? 1 : 0;
            }
            return mine;
        });
        assertThat(allowed).isEqualTo(3000).isEqualTo(limiter.trackedKeys());
        assertThat(limiter.overflowCount()).isEqualTo(5000);
    }
}

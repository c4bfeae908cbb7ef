package io.slidelog.local;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.Decision;
import io.slidelog.FakeClock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** The two gaps in a call that hold no lock, each filled with an eviction by hand. */
class LockedLogLimiterTest {
    private final FakeClock clock = new FakeClock();
    private Runnable beforeInsert = () -> {};
    private Runnable beforeLock = () -> {};

    private final LockedLogLimiter<StampLog> limiter =
            new LockedLogLimiter<StampLog>(
                    Designs.builder(Design.HASH_LOCKED, "1/1s").clock(clock).settings(),
                    new ReentrantLock(),
                    ConcurrentHashMap::new) {
                @Override
                StampLog newLog() {
                    beforeInsert.run();
                    return new StampLog();
                }

                @Override
                Decision lockAndApply(Map<Long, StampLog> map, StampLog log, int permits, boolean detailed) {
                    beforeLock.run();
                    return applyTo(map, log, permits, detailed);
                }

                @Override
                <T> T withLock(StampLog log, Supplier<T> action) {
                    return action.get();
                }
            };

    private void evictOnce() {
        beforeInsert = () -> {};
        beforeLock = () -> {};
        clock.advance(ofSeconds(1));
        limiter.evictExpired();
    }

    @Test
    void aLogEvictedAfterItsLookUpIsNotCharged() {
        limiter.tryAcquire(1);
        beforeLock = this::evictOnce;
        assertThat(limiter.tryAcquire(1)).isTrue();
        assertThat(limiter.tryAcquire(1)).isFalse();
    }

    @Test
    void aLogInsertedIntoAReplacedMapIsNotCharged() {
        for (int key = 0; key < 1000; key++) {
            limiter.tryAcquire(key);
        }
        beforeInsert = this::evictOnce;
        assertThat(limiter.tryAcquire(-1)).isTrue();
        assertThat(limiter.tryAcquire(-1)).isFalse();
    }
}

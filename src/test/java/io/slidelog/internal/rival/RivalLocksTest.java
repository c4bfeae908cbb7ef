package io.slidelog.internal.rival;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.FakeClock;
import io.slidelog.Limit;
import io.slidelog.internal.FlooredClock;
import io.slidelog.internal.rule.Gauge;
import io.slidelog.internal.rule.Operation;
import io.slidelog.internal.store.Capacity;
import io.slidelog.internal.store.KeyStore;
import io.slidelog.internal.store.LogBudget;
import io.slidelog.internal.store.Plan;
import io.slidelog.internal.store.Plans;
import io.slidelog.internal.store.StoreSettings;
import io.slidelog.local.Design;
import io.slidelog.local.LocalLimiter;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** When a rival holds its lock, and what may happen while it holds none. */
class RivalLocksTest {
    private final FakeClock clock = new FakeClock();
    private final AtomicReference<Runnable> once = new AtomicReference<>(() -> {});

    private StoreSettings settings(long maxKeys) {
        var limits = List.of(List.of(Limit.parse("1/1s")));
        var floored = new FlooredClock(clock);
        var capacity = new Capacity(maxKeys, Capacity.Fate.REFUSE);
        return new StoreSettings(limits, new Plans(limits, 0, floored), 0, capacity, LogBudget.NONE, 0, floored);
    }

    private static boolean take(KeyStore store, long key) {
        return store.ask(key, new Plan(store.plans, Plans.DEFAULT), Operation.TRY, 1)
                .allowed();
    }

    @ParameterizedTest
    @EnumSource(names = {"GLOBAL_LOCK", "SKIP_LIST_LOCKED", "HASH_LOCKED", "STRIPED"})
    void aRequestFirstReadsTheClockUnderItsKeysLock(Design design) throws Exception {
        LocalLimiter limiter = LocalLimiter.builder()
                .design(design)
                .limit(9, ofSeconds(1))
                .clock(() -> {
                    once.getAndSet(() -> {}).run();
                    return clock.getAsLong();
                })
                .build();
        for (int left = 8; left > 0; left -= 2) {
            FutureTask<Boolean> second = new FutureTask<>(() -> limiter.tryAcquire(1));
            once.set(() -> {
                Thread other = new Thread(second);
                other.start();
                while (other.getState() == Thread.State.RUNNABLE) {
                    LockSupport.parkNanos(1000);
                }
                assertThat(second).isNotDone();
            });
            assertThat(limiter.decide(1, 1).remaining()).isEqualTo(left);
            assertThat(second.get()).isTrue();
        }
    }

    @Test
    @SuppressWarnings("serial")
    void aLogInsertedIntoAReplacedMapIsNotCharged() {
        KeyStore store = new HashLockedStore(settings(Capacity.UNBOUNDED), () -> new ConcurrentHashMap<>() {
            @Override
            public StampLog putIfAbsent(Long key, StampLog log) {
                once.getAndSet(() -> {}).run();
                return super.putIfAbsent(key, log);
            }
        });
        for (int key = 0; key < 1000; key++) {
            take(store, key);
        }
        clock.advance(ofSeconds(1));
        once.set(store::evictExpired);
        assertThat(take(store, -1)).isTrue();
        assertThat(take(store, -1)).isFalse();
    }

    @Test
    void aKeyThatFoundNoPlaceTriesAgainIfOneHasBeenFreedSince() {
        StoreSettings settings = settings(1);
        settings.capacity().take();
        Room room = new Room(settings, list -> list.accept(7, 0), (key, now) -> OptionalLong.of(0));
        room.make();
        assertThat(room.overflow(Operation.PEEK, Gauge.YES, settings.plans().retention(), 0)
                        .retryAfter())
                .contains(ofSeconds(1));
        settings.capacity().release(1);
        assertThat(room.overflow(Operation.PEEK, Gauge.YES, settings.plans().retention(), 0))
                .isNull();
    }
}

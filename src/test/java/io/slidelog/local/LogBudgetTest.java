package io.slidelog.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.FakeClock;
import io.slidelog.Limit;
import io.slidelog.Race;
import io.slidelog.internal.store.KeyStore;
import io.slidelog.internal.store.LogBudget;
import io.slidelog.internal.store.StoreSettings;
import io.slidelog.internal.table.LockFreeStore;
import io.slidelog.internal.table.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openjdk.jol.info.GraphStats;

/** What the exact log does when the memory for long logs runs out. */
class LogBudgetTest {
    private record Charge(long time, int permits) {}

    private final FakeClock clock = new FakeClock(-5_000_000_000L);
    private final Logger logger = Logger.getLogger("io.slidelog");
    private final List<String> warnings = new ArrayList<>();

    @BeforeEach
    void listen() {
        logger.setFilter(line -> !warnings.add(line.getMessage()));
    }

    @AfterEach
    void stopListening() {
        logger.setFilter(null);
    }

    private LocalLimiter limiter(LogBudget budget, Tuning tuning, List<Limit> limits) {
        LocalLimiter.Builder builder = Designs.builder(Design.LOCK_FREE, limits).clock(clock);
        StoreSettings usual = builder.settings();
        StoreSettings settings =
                new StoreSettings(usual.limits(), usual.plans(), 0, usual.capacity(), budget, 0, usual.clock());
        return builder.over(
                KeyStore.of(each -> new LockFreeStore(LockFreeStore.Kind.SLIDING_LOG, each, tuning), settings));
    }

    private LocalLimiter limiter(LogBudget budget, String limit) {
        return limiter(budget, Tuning.standard(1_000_000_000), List.of(Limit.parse(limit)));
    }

    /** Whether a request fits every limit, with each window this many times as long. */
    private boolean fits(List<Charge> charges, List<Limit> limits, int permits, double stretched) {
        return limits.stream().allMatch(limit -> {
            long start = clock.getAsLong()
                    - (long) (stretched * (double) limit.window().toNanos());
            long spent = permits;
            for (int i = charges.size() - 1; i >= 0 && charges.get(i).time > start; i--) {
                spent += charges.get(i).permits;
            }
            return spent <= limit.permits();
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void aThinnedLogIsNeverOverAndAtMostAQuarterOfAWindowLate(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Limit> limits = List.of(Limit.parse("600/40s"), Limit.parse("200/9s"), Limit.parse("50/1s"))
                .subList(0, 1 + seed % 3);
        LocalLimiter limiter = limiter(new LogBudget(0), Tuning.standard(40_000_000_000L), limits);
        List<Charge> charges = new ArrayList<>();
        int refusedEarly = 0;
        for (int i = 0; i < 30_000; i++) {
            clock.advance(random.nextLong(random.nextInt(300) == 0 ? 5_000_000_000L : 40_000_000));
            int permits = seed > 3 ? 1 + random.nextInt(3) : 1;
            if (limiter.decide(7, permits).allowed()) {
                assertThat(fits(charges, limits, permits, 1))
                        .as("request %d passed", i)
                        .isTrue();
                charges.add(new Charge(clock.getAsLong(), permits));
            } else {
                assertThat(fits(charges, limits, permits, 1.25))
                        .as("request %d was refused", i)
                        .isFalse();
                refusedEarly += fits(charges, limits, permits, 1) ? 1 : 0;
            }
        }
        assertThat(refusedEarly).isPositive();
        assertThat(warnings).singleElement().asString().contains("every limit holds");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void memoryStopsGrowingAndNoKeyGetsMoreThanItsLimit(boolean journal) {
        int keys = 4000;
        int limit = 300;
        long budget = 1 << 20;
        LocalLimiter limiter = limiter(new LogBudget(budget), limit + "/1h");
        int allowed = 0;
        for (int round = 0; round < limit + 10; round++) {
            clock.advance(Duration.ofSeconds(10));
            for (int key = 0; key < keys; key++) {
                allowed += (journal
                                ? limiter.tryAcquire(key)
                                : limiter.decide(key, 1).allowed())
                        ? 1
                        : 0;
            }
        }
        assertThat(allowed).isEqualTo(keys * limit);
        assertThat(GraphStats.parseInstance(limiter).totalSize()).isLessThan(budget + 320L * keys);
    }

    @Test
    void limitersShareTheBudgetAndAreExactUntilItIsSpent() {
        LogBudget budget = new LogBudget(50_000);
        LocalLimiter small = limiter(budget, "100/1h");
        LocalLimiter large = limiter(budget, "10000/1h");
        assertThat(waitAfterFilling(small, 1)).isEqualTo(Duration.ofSeconds(3500));
        assertThat(warnings).isEmpty();

        for (int i = 0; i < 10_000; i++) {
            clock.advance(1);
            large.decide(1, 1);
        }
        assertThat(waitAfterFilling(small, 2)).isGreaterThan(Duration.ofSeconds(3500));

        large.reset(1);
        assertThat(waitAfterFilling(small, 3)).isEqualTo(Duration.ofSeconds(3500));
    }

    private Duration waitAfterFilling(LocalLimiter limiter, long key) {
        for (int i = 0; i < 100; i++) {
            limiter.decide(key, 1);
            clock.advance(Duration.ofSeconds(1));
        }
        return limiter.decide(key, 1).retryAfter().orElseThrow();
    }

    /** Rings of two entries make archives at once, and segments of four slots are rebuilt all the time. */
    @Test
    void everyByteIsGivenBackAfterRaces() throws Exception {
        LogBudget budget = new LogBudget(1L << 40);
        LocalLimiter limiter = limiter(budget, Tiny.tuning(100_000), List.of(new Limit(60, Duration.ofNanos(100_000))));
        Race.sum(4, thread -> {
            SplittableRandom random = new SplittableRandom(thread);
            for (int i = 0; i < 100_000; i++) {
                clock.advance(30);
                int key = random.nextInt(40);
                switch (random.nextInt(60)) {
                    case 0 -> limiter.reset(key);
                    case 1 -> limiter.hold(key, 2).settle(random.nextInt(4));
                    default -> limiter.tryAcquire(key);
                }
            }
            return 0;
        });
        assertThat(budget.spentBytes()).isPositive();

        clock.advance(Duration.ofSeconds(1));
        limiter.evictExpired();
        for (int key = 100; key < 10_000; key++) {
            // Growth rebuilds every segment, which drops a ring that a late writer left in a dead slot.
            limiter.tryAcquire(key);
        }
        assertThat(budget.spentBytes()).isZero();
    }
}

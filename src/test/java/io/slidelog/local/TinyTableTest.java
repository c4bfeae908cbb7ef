package io.slidelog.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.FakeClock;
import io.slidelog.Limit;
import io.slidelog.Reference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** One thread against the model, on tables so small that nearly every call rebuilds something. */
class TinyTableTest {
    static final List<Design> DESIGNS = Tiny.LOCK_FREE_DESIGNS;
    private static final long[] WINDOWS = {
        1, 7, 1000, 60_000_000_007L, Duration.ofDays(3650).toNanos()
    };

    @ParameterizedTest
    @FieldSource("DESIGNS")
    void answersAsTheModelDoes(Design design) {
        for (int seed = 0; seed < 400; seed++) {
            walk(design, seed);
        }
    }

    private static void walk(Design design, int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Limit> limits = new ArrayList<>();
        long window = WINDOWS[random.nextInt(WINDOWS.length)];
        for (int i = random.nextInt(3) == 0 ? 2 : 1; i > 0; i--) {
            long nanos = Math.max(1, window / i);
            limits.add(new Limit(1 + random.nextInt(random.nextBoolean() ? 4 : 150), Duration.ofNanos(nanos)));
        }
        FakeClock clock = new FakeClock(random.nextLong());
        LocalLimiter limiter = Tiny.limiter(design, limits, clock);
        Reference model = Designs.model(design, limits, 0, clock.getAsLong());
        int keys = 1 << random.nextInt(7);
        boolean weighted = random.nextBoolean();
        int pace = 1 << random.nextInt(9);
        // The model's own differences would wrap after 292 years.
        long nanosLeft = Long.MAX_VALUE - 4 * window;
        for (int step = 0; step < 1500; step++) {
            long key = random.nextInt(keys);
            long now = clock.getAsLong();
            int at = step;
            Supplier<String> where = () -> "seed " + seed + ", step " + at + ", " + limits;
            int call = random.nextInt(100);
            if (call < 55) {
                assertThat(limiter.tryAcquire(key)).as(where).isEqualTo(model.tryAcquire(key, now));
            } else if (call < 70) {
                int permits = weighted ? 1 + random.nextInt(5) : 1;
                assertThat(limiter.decide(key, permits)).as(where).isEqualTo(model.decide(key, permits, now));
            } else if (call < 80) {
                assertThat(limiter.peek(key)).as(where).isEqualTo(model.decide(key, 0, now));
            } else if (call < 83) {
                long[] batch = random.longs(random.nextInt(70), 0, keys).toArray();
                boolean[] allowed = new boolean[batch.length];
                limiter.tryAcquireAll(batch, allowed);
                for (int i = 0; i < batch.length; i++) {
                    assertThat(allowed[i]).as(where).isEqualTo(model.tryAcquire(batch[i], now));
                }
            } else if (call < 84) {
                limiter.reset(key);
                model.reset(key);
            } else if (call < 86) {
                limiter.evictExpired();
                long live = LongStream.range(0, keys)
                        .filter(each -> !model.isIdle(each, now))
                        .count();
                assertThat(limiter.trackedKeys()).as(where).isEqualTo(live);
            } else {
                long nanos = random.nextInt(50) == 0 ? window * random.nextInt(4) : random.nextLong(2 + window / pace);
                nanos = Math.min(nanos, nanosLeft);
                nanosLeft -= nanos;
                clock.advance(nanos);
            }
        }
    }
}

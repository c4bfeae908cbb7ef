package io.slidelog.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.FakeClock;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.openjdk.jol.info.GraphStats;

/** The lock-free table's memory follows use. What a key costs is for the benchmark to say. */
class FootprintTest {
    static final Object DESIGNS = Tiny.LOCK_FREE_DESIGNS;
    private static final Duration WINDOW = Duration.ofMinutes(1);

    private final FakeClock clock = new FakeClock(-1234567890123L);

    private static long bytes(LocalLimiter limiter) {
        return GraphStats.parseInstance(limiter).totalSize();
    }

    @ParameterizedTest
    @FieldSource("DESIGNS")
    void comesBackAfterAFloodUnderRefusedTrafficFromOneKey(Design design) {
        LocalLimiter limiter = LocalLimiter.builder()
                .design(design)
                .limit(2, WINDOW)
                .clock(clock)
                .build();
        LongStream.range(0, 400_000).forEach(key -> limiter.tryAcquire(key % 300_000));
        long flooded = bytes(limiter);

        clock.advance(WINDOW);
        LongStream.range(0, 1000).forEach(i -> limiter.tryAcquire(-1));

        assertThat(limiter.trackedKeys()).isOne();
        assertThat(bytes(limiter)).isLessThan(flooded / 500);
    }
}

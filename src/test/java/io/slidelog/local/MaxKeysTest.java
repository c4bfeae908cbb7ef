package io.slidelog.local;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.Decision;
import io.slidelog.FakeClock;
import io.slidelog.Limit;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("io.slidelog.local.Designs#withMaxKeys")
class MaxKeysTest {
    private static final Limit LIMIT = Limit.parse("1/1200s");

    private final FakeClock clock = new FakeClock();
    private final List<String> warnings = new ArrayList<>();
    private final Logger logger = Logger.getLogger("io.slidelog");

    @Parameter
    Design design;

    @BeforeEach
    void collectWarnings() {
        logger.setFilter(entry -> !warnings.add(entry.getLevel() + " " + entry.getMessage()));
    }

    @AfterEach
    void stopCollecting() {
        logger.setFilter(null);
    }

    private LocalLimiter limiter(long maxKeys, WhenFull whenFull) {
        return Designs.buildAtASlicesEnd(Designs.builder(design, List.of(LIMIT)).maxKeys(maxKeys, whenFull), clock);
    }

    @Test
    void allowPassesNewKeysUntrackedAndKeepsLimitingTheRest() {
        LocalLimiter limiter = limiter(1, WhenFull.ALLOW);
        assertThat(limiter.tryAcquire(1)).isTrue();
        assertThat(limiter.tryAcquire(2)).isTrue();
        assertThat(limiter.decide(2, 1).allowed()).isTrue();
        assertThat(limiter.decide(2, 2)).isEqualTo(Decision.never(1, LIMIT));
        assertThat(limiter.peek(2).allowed()).isTrue();
        assertThat(limiter.tryAcquire(1)).isFalse();
        assertThat(limiter.trackedKeys()).isEqualTo(1);
        assertThat(limiter.overflowCount()).isEqualTo(2);
    }

    @Test
    void refuseLastsUntilAKeyExpiresOrIsReset() {
        LocalLimiter limiter = limiter(2, WhenFull.REFUSE);
        limiter.tryAcquire(1);
        clock.advance(ofSeconds(400));
        limiter.tryAcquire(2);
        assertThat(limiter.decide(3, 1)).isEqualTo(Decision.refuse(0, ofSeconds(800), LIMIT));
        clock.advance(ofSeconds(800).minusNanos(1));
        assertThat(limiter.tryAcquire(3)).isFalse();
        clock.advance(1);
        assertThat(limiter.tryAcquire(3)).isTrue();
        assertThat(limiter.tryAcquire(4)).isFalse();
        limiter.reset(2);
        assertThat(limiter.tryAcquire(4)).isTrue();
        assertThat(limiter.overflowCount()).isEqualTo(3);
    }

    /** With a scan per new key this is ten billion steps, and runs into the time-out. */
    @Test
    void aFullLimiterDoesNotScanForEachNewKey() {
        int keys = 100_000;
        long gapNanos = LIMIT.window().toNanos() / keys;
        LocalLimiter limiter = limiter(keys, WhenFull.REFUSE);
        int allowed = 0;
        for (int key = 0; key < 2 * keys; key++) {
            allowed += limiter.tryAcquire(key) ? 1 : 0;
            if (key >= keys) {
                allowed += limiter.tryAcquire(-key) ? 1 : 0;
            }
            clock.advance(gapNanos);
        }
        // The sliding counter's keys expire a slice at a time, so it is up to a slice of keys behind.
        int late = design == Design.SLIDING_COUNTER ? keys / 6 + 1 : 0;
        assertThat(allowed).isBetween(2 * keys - late, 2 * keys);
        assertThat(limiter.overflowCount()).isEqualTo(3 * keys - allowed);
    }

    @Test
    void warnsAtMostOnceAMinute() {
        LocalLimiter limiter = limiter(1, WhenFull.REFUSE);
        for (int second = 0; second <= 121; second++) {
            limiter.tryAcquire(second);
            clock.advance(ofSeconds(1));
        }
        assertThat(warnings)
                .hasSize(3)
                .last()
                .isEqualTo("WARNING maxKeys (1) is reached: new keys are refused; 121 so far");
    }
}

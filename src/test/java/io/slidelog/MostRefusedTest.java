package io.slidelog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.slidelog.MostRefused.Entry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openjdk.jol.info.GraphLayout;

class MostRefusedTest {
    private final FakeClock clock = new FakeClock(Long.MAX_VALUE - 5);
    private final MostRefused refused = new MostRefused(Duration.ofSeconds(60), clock);

    private void refuse(Object key, int times) {
        for (int i = 0; i < times; i++) {
            refused.onRefusal(key);
        }
    }

    @Test
    void ranksKeysAsTheyWerePassed() {
        refuse(7L, 2);
        refuse("7", 3);
        refuse("", 1);
        assertThat(refused.top(9)).containsExactly(new Entry("7", 3), new Entry(7L, 2), new Entry("", 1));
        assertThat(refused.top(1)).containsExactly(new Entry("7", 3));
    }

    @Test
    void forgetsAQuarterOfThePeriodAtATime() {
        refuse("a", 1);
        clock.advance(Duration.ofSeconds(15));
        refuse("a", 2);
        clock.advance(Duration.ofSeconds(45).minusNanos(1));
        assertThat(refused.top(9)).containsExactly(new Entry("a", 3));
        clock.advance(1);
        assertThat(refused.top(9)).containsExactly(new Entry("a", 2));
        refuse("b", 1);
        clock.advance(Duration.ofSeconds(15));
        assertThat(refused.top(9)).containsExactly(new Entry("b", 1));
        clock.advance(Duration.ofDays(1));
        assertThat(refused.top(9)).isEmpty();
    }

    @Test
    void aClockThatStepsBackLosesNothing() {
        clock.advance(Duration.ofSeconds(60));
        refuse("a", 1);
        clock.advance(Duration.ofSeconds(-90));
        refuse("a", 1);
        assertThat(refused.top(9)).containsExactly(new Entry("a", 2));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void noCountIsTooHighOrMoreThanItsShareTooLow(long seed) {
        int total = 100_000;
        var random = new SplittableRandom(seed);
        Map<Object, Long> truth = new HashMap<>();
        for (int i = 0; i < total; i++) {
            // A few keys are far more common than the rest, and every so often they are other ones.
            long key = (long) Math.pow(1e6, random.nextDouble()) + i / 20_000 * 1_000_000L;
            truth.merge(key, 1L, Long::sum);
            refused.onRefusal(key);
        }
        Map<Object, Long> told = new HashMap<>();
        refused.top(Integer.MAX_VALUE).forEach(entry -> told.put(entry.key(), entry.refusals()));
        truth.forEach((key, count) -> assertThat(told.getOrDefault(key, 0L)).isBetween(count - total / 256, count));
    }

    @Test
    void aNewcomerOvertakesKeysThatHaveGoneQuiet() {
        for (long key = 0; key < 256; key++) {
            refuse(key, 50);
        }
        for (long key = 1000; key < 31_000; key++) {
            refuse(key % 20 == 0 ? "steady" : key, 1);
        }
        assertThat(refused.top(1).get(0).key()).isEqualTo("steady");
    }

    @Test
    void aFloodOfNewKeysFromManyThreadsHidesNoHeavyKey() throws Exception {
        refuse("heavy", 1000);
        long more = Race.sum(8, thread -> {
            for (long i = 0; i < 50_000; i++) {
                refused.onRefusal(i % 10 == 0 ? "heavy" : i * 8 + thread);
            }
            return 5000;
        });
        assertThat(refused.top(1)).containsExactly(new Entry("heavy", 1000 + more));
        assertThat(refused.top(Integer.MAX_VALUE)).hasSizeLessThanOrEqualTo(512 + 8);
    }

    @Test
    void hugeKeysStayApartAndTakeLittleMemory() {
        String start = "x" + "😀".repeat(5000);
        for (int quarter = 0; quarter < 4; quarter++) {
            clock.advance(Duration.ofSeconds(15));
            refuse(start + "heavy", 5);
            for (int i = 0; i < 511; i++) {
                refuse(start + i, 1);
            }
        }
        assertThat(GraphLayout.parseInstance(refused).totalSize()).isLessThan(1_300_000);
        assertThat(refused.top(2)).extracting(Entry::refusals).containsExactly(20L, 4L);
        assertThat((String) refused.top(1).get(0).key()).startsWith("x" + "😀".repeat(99) + "...");
    }

    @Test
    void badArgumentsAreNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new MostRefused(Duration.ZERO))
                .withMessageContaining("period");
        assertThatIllegalArgumentException().isThrownBy(() -> refused.top(-1)).withMessageContaining("count");
    }
}

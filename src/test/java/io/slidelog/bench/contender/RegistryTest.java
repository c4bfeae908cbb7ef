package io.slidelog.bench.contender;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.Limit;
import io.slidelog.bench.results.Contender;
import io.slidelog.local.Design;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryTest {
    private static final Limit LIMIT = new Limit(3, Duration.ofHours(1));

    @Test
    void holdsEveryDesign() {
        assertThat(Registry.builtIn().stream()
                        .filter(entrant -> entrant.kind() == Contender.Kind.DESIGN)
                        .map(Entrant::id))
                .containsExactlyElementsOf(
                        Stream.of(Design.values()).map(Design::id).toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyLimiterKeepsTheLimitForEachKey(boolean evicting) {
        for (Entrant entrant : Registry.builtIn()) {
            int expected =
                    switch (entrant.id()) {
                        case "floor", "no-op" -> 10;
                        case "guava" -> 2; // it starts empty
                        default -> 6;
                    };
            try (Subject subject = entrant.factory().apply(new Setup(LIMIT, 2, evicting))) {
                assertThat(subject.admit(new long[] {1, 2, 1, 2, 1, 2, 1, 2, 1, 2}, new boolean[10]))
                        .as(entrant.id())
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void aSweptPeerDropsOnlyIdleKeys() {
        PerKey<?> peer = (PerKey<?>) PerKey.of(new Setup(LIMIT, 2, true), Object::new, limiter -> true);
        peer.tryAcquire(1);
        peer.tryAcquire(2);
        peer.evictExpired();
        peer.tryAcquire(2);
        peer.evictExpired();
        assertThat(peer.limiters).containsOnlyKeys(2L);
    }

    @Test
    void theCodeToPasteHasTheRunsLimit() {
        for (Entrant entrant : Registry.builtIn()) {
            if (entrant.kind().competes()) {
                assertThat(entrant.describe(LIMIT).code())
                        .contains("Duration.ofSeconds(3600)")
                        .doesNotContain("$");
            }
        }
    }
}

package io.slidelog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class DecisionTest {
    private static final Limit LIMIT = Limit.parse("5/s");
    private static final Duration WAIT = Duration.ofMillis(1500);

    @Test
    void retryAfterTellsTheThreeAnswersApart() {
        assertThat(Decision.allow(4, LIMIT).retryAfter()).contains(Duration.ZERO);
        assertThat(Decision.refuse(0, WAIT, LIMIT).retryAfter()).contains(WAIT);
        assertThat(Decision.never(5, null).retryAfter()).isEmpty();
        assertThat(List.of(Decision.allow(4, LIMIT), Decision.refuse(0, WAIT, LIMIT), Decision.never(5, null)))
                .map(decision -> decision.allowed() + ": " + decision)
                .containsExactly(
                        "true: allowed, 4 remaining of 5/1s",
                        "false: refused for PT1.5S, 0 remaining of 5/1s",
                        "false: refused for good, 5 remaining");
    }

    /** The model tests rest on this. */
    @Test
    void everyPartCountsInEquality() {
        assertThat(Decision.refuse(1, WAIT, LIMIT))
                .isEqualTo(Decision.refuse(1, WAIT, LIMIT))
                .hasSameHashCodeAs(Decision.refuse(1, WAIT, LIMIT))
                .isNotIn(
                        Decision.refuse(2, WAIT, LIMIT),
                        Decision.refuse(1, WAIT.plusNanos(1), LIMIT),
                        Decision.refuse(1, WAIT, null),
                        Decision.never(1, LIMIT));
    }

    @Test
    void anImpossibleAnswerIsRejected() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Decision.allow(-1, LIMIT))
                .withMessageContaining("remaining");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Decision.refuse(0, Duration.ZERO, LIMIT))
                .withMessageContaining("retryAfter");
    }
}

package io.slidelog.internal.rule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.slidelog.Limit;
import io.slidelog.internal.rule.TokenRate.FullAt;
import org.junit.jupiter.api.Test;

class TokenRateTest {
    private static final FullAt FULL = new FullAt(0, 0);

    @Test
    void aRateThatIsNoWholeNumberOfNanosecondsDoesNotDrift() {
        TokenRate rate = new TokenRate(Limit.parse("3000000/7ms"), 1);
        FullAt state = FULL;
        for (int i = 0; i < 3_000_000; i++) {
            state = rate.charge(state, 0, 1);
        }
        assertThat(state).isEqualTo(new FullAt(7_000_000, 0));
    }

    @Test
    void waitsRoundUpAndPermitsDown() {
        TokenRate rate = new TokenRate(Limit.parse("3/10ns"), 3);
        FullAt empty = rate.charge(FULL, 0, 3);
        assertThat(rate.waitNanos(empty, 0, 1)).isEqualTo(4);
        assertThat(rate.refillNanos(2)).isEqualTo(7);
        assertThat(rate.available(empty, 3)).isZero();
        assertThat(rate.available(empty, 4)).isEqualTo(1);
        assertThat(rate.shift(rate.shift(empty, 2), -2)).isEqualTo(empty);
    }

    @Test
    void theLargestFiguresAndLongIdlenessDoNotOverflow() {
        TokenRate rate = new TokenRate(Limit.parse("2147483647/3650d"), Integer.MAX_VALUE);
        FullAt empty = rate.charge(FULL, 0, Integer.MAX_VALUE);
        assertThat(rate.available(empty, 0)).isZero();
        assertThat(rate.available(empty, empty.nanos() / 2)).isEqualTo(Integer.MAX_VALUE / 2);
        assertThat(rate.available(empty, Long.MAX_VALUE)).isEqualTo(Integer.MAX_VALUE);
        assertThat(rate.waitNanos(empty, Long.MAX_VALUE, Integer.MAX_VALUE)).isZero();
    }

    @Test
    void aBurstThatTakesDecadesToRefillIsRejected() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new TokenRate(Limit.parse("1/3650d"), 2))
                .withMessage("burst must be from 1 to 1, but was 2");
    }
}

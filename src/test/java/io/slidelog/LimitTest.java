package io.slidelog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitTest {
    @ParameterizedTest
    @CsvSource({
        "100/60s, 100, PT1M, 100/60s",
        "' 5/m ', 5, PT1M, 5/60s",
        "1/1ns, 1, PT0.000000001S, 1/1ns",
        "2/1500us, 2, PT0.0015S, 2/1500us",
        "3/2000ms, 3, PT2S, 3/2s",
        "4/2h, 4, PT2H, 4/7200s",
        "2147483647/3650d, 2147483647, P3650D, 2147483647/315360000s"
    })
    void readsAndWritesText(String text, long permits, Duration window, String written) {
        assertThat(Limit.parse(text))
                .isEqualTo(new Limit(permits, window))
                .hasToString(written)
                .isEqualTo(Limit.parse(written));
    }

    @ParameterizedTest
    @CsvSource({
        ", PERMITS/WINDOW",
        "100, PERMITS/WINDOW",
        "100/60, PERMITS/WINDOW",
        "-1/s, PERMITS/WINDOW",
        "1/1.5s, PERMITS/WINDOW",
        "99999999999999999999/s, PERMITS/WINDOW",
        "0/s, limit must be from 1",
        "2147483648/s, limit must be from 1",
        "1/0s, window must be from 1 ns",
        "1/3651d, window must be from 1 ns",
        "1/999999999999999999d, window must be from 1 ns"
    })
    void saysWhatIsWrong(String text, String message) {
        assertThatIllegalArgumentException().isThrownBy(() -> Limit.parse(text)).withMessageContaining(message);
    }
}

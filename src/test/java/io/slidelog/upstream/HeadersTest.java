package io.slidelog.upstream;

import static io.slidelog.upstream.Script.headers;
import static io.slidelog.upstream.VirtualTime.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.Limit;
import io.slidelog.upstream.Announcement.Policy;
import io.slidelog.upstream.Announcement.Usage;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HeadersTest {
    private static final Instant NOW = Instant.parse("1994-11-06T08:49:07Z");

    private static Announcement read(String... lines) {
        return Reply.read(200, headers(lines), NOW).application();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "20:,x",
                "20",
                "20:1,",
                ",20:1",
                "20:1,x",
                "-1:1",
                "0:1",
                "5:0",
                "1.5:1",
                "1:1:1",
                "1:99999999",
                "99999999999999999999:1",
                "\u0661:\u0661"
            })
    void malformedPairsSayNothing(String value) {
        assertThat(read("X-App-Rate-Limit: " + value).isEmpty()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"a\"",
                "\"a\";w=1",
                "\"a\";q=0;w=1",
                "\"a\";q=-1;w=1",
                "\"a\";q=1;w=0",
                "\"a\";q=1.5;w=1",
                "\"a\";q;w=1",
                "\"a\";q=1;w=1,",
                "\"a;q=1;w=1",
                "\"a\";q=1;w=1 x",
                "\"a\";q=1;w=1,\"a\";q=2;w=2",
                "\"a\";q=1;w=1,\"b\";q=x",
                "100;w=60",
                "\"a\";q=1;w=999999999999"
            })
    void malformedPoliciesSayNothing(String value) {
        assertThat(read("RateLimit-Policy: " + value).isEmpty()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"a\";t=1", "\"a\";r=-1", "\"a\";r=1;t=x", "\"a\";a=1;w=-1", "limit=5, remaining=4"})
    void malformedRemaindersSayNothing(String value) {
        assertThat(read("RateLimit: " + value).isEmpty()).isTrue();
    }

    @Test
    void readsStructuredFieldsOverSeveralLines() {
        Announcement read = read(
                "RateLimit-Policy: \"a,;\\\"\"; q=5; w=1;pk=:YQ==:;note=\"x, y\";flag , day;q=9;w=86400;qu=\"requests\"",
                "RateLimit-Policy: \"bytes\";q=7;w=1;qu=\"content-bytes\", \"open\";q=3",
                "RateLimit: day;r=2;t=3, \"bytes\";r=0, \"open\";a=1;c=1");
        assertThat(read.policies().stream().map(Policy::limit)).containsExactly(Limit.parse("5/s"), Limit.parse("9/d"));
        assertThat(read.usages()).containsExactly(new Usage("day", 2, true, 3 * SECOND), new Usage("open", 1, true, 0));
    }

    @Test
    void takesTheStricterOfTwoLimitsOnOneWindowAndCapsAHugeOne() {
        assertThat(read("X-App-Rate-Limit: 20 : 1, 10:1,999999999999:5").policies().stream()
                        .map(Policy::limit))
                .containsExactly(Limit.parse("10/s"), Limit.parse(Integer.MAX_VALUE + "/5s"));
    }

    @Test
    void oversizedHeadersSayNothing() {
        String seventeen = IntStream.rangeClosed(1, 17).mapToObj(i -> "1:" + i).collect(Collectors.joining(","));
        assertThat(read("X-App-Rate-Limit: " + seventeen).isEmpty()).isTrue();
        assertThat(read("RateLimit: \"" + "\\\\a".repeat(100_000) + "\";r=1").isEmpty())
                .isTrue();
        assertThat(read("RateLimit: \"" + "\\\\a".repeat(670) + "\";r=1").usages())
                .hasSize(1);
    }

    @Test
    void acceptsTheNullNameOfHttpUrlConnection() {
        Map<String, List<String>> headers = new HashMap<>(headers("X-App-Rate-Limit: 1:1"));
        headers.put(null, List.of("HTTP/1.1 200 OK"));
        assertThat(Reply.read(200, headers, NOW).application().policies()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "30",
                "00000000000000000000030",
                "Sun, 06 Nov 1994 08:49:37 GMT",
                "Sunday, 06-Nov-94 08:49:37 GMT",
                "Sun Nov  6 08:49:37 1994"
            })
    void readsEveryFormOfRetryAfter(String value) {
        assertThat(RetryAfter.nanos(value, "", NOW)).isEqualTo(30 * SECOND);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "-1", "1.5", "soon", "Sun, 06 Nov 1994 08:00:00 GMT", "Tuesday, 06-Nov-45 08:49:37 GMT"})
    void aMalformedOrPastRetryAfterSaysNothing(String value) {
        assertThat(RetryAfter.nanos(value, "", NOW)).isZero();
    }

    @Test
    void noDamagedHeaderThrowsOrBlocksForGood() {
        String[] lines = {
            "X-App-Rate-Limit: 20:1,100:120",
            "X-App-Rate-Limit-Count: 21:1,50:120",
            "X-Method-Rate-Limit: 5:10",
            "X-Method-Rate-Limit-Count: 5:10",
            "RateLimit-Policy: \"a\";q=100;w=60;qu=\"requests\"",
            "RateLimit: \"a\";r=0;t=12, b;a=1;w=3",
            "Retry-After: Sun, 06 Nov 2994 08:49:37 GMT",
            "Date: Sun Nov  6 08:49:37 1994"
        };
        String[] damage = {"", "0", "9999", "99999999999999", "\"", "\\", ";", ",", ":", "=", "-", " ", "%"};
        SplittableRandom random = new SplittableRandom(7);
        for (int round = 0; round < 20; round++) {
            Script api = new Script();
            for (int call = 0; call < 100; call++) {
                Map<String, List<String>> headers = headers(lines);
                headers.entrySet().removeIf(header -> random.nextInt(3) == 0);
                for (List<String> values : headers.values()) {
                    StringBuilder text = new StringBuilder(values.get(0));
                    int at = random.nextInt(text.length());
                    text.replace(at, at + random.nextInt(2), damage[random.nextInt(damage.length)]);
                    values.set(0, text.toString());
                }
                api.take("a").report(random.nextBoolean() ? 200 : 429, headers);
                assertThat(api.left()).allMatch(left -> left >= 0);
                api.time.advance(31 * 86_400 * SECOND);
            }
        }
    }
}

package io.slidelog.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Collectors;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedisBuilderTest {
    private static final Duration HOUR = Duration.ofHours(1);

    /** Goes to the parser and not through build(), so that a gap in it cannot open a connection. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "localhost",
                "localhost:6379",
                "http://localhost:6379",
                "redis://",
                "redis:localhost",
                "redis:///0",
                "redis://:hunter2@",
                "redis://:hunter2@:6379",
                "redis://:hunter2@localhost:port",
                "redis://:hunter2@localhost:99999",
                "redis://:hunter2@my_redis:99999",
                "redis://:hunter2@localhost:-1",
                "redis://:hunter2@localhost/db",
                "redis://:hunter2@local host",
                "redis://:hunter2@a:1,b:2",
                "redis://user:pass/hunter2@localhost",
                "redis://:hunter2%@localhost"
            })
    void aMalformedUriIsNamedButNeverRepeated(String uri) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Uris.parse(uri))
                .withMessageContaining("uri")
                .withMessageNotContaining("hunter2")
                .withNoCause();
    }

    @ParameterizedTest
    @CsvSource({
        "redis://cache, cache, 6379",
        "' redis://cache:7000/ ', cache, 7000",
        "redis://:secret@my_redis:7000/2, my_redis, 7000",
        "rediss://user:secret@[::1]:6380, [::1], 6380"
    })
    void readsHostAndPort(String text, String host, int port) {
        RedisURI uri = Uris.parse(text);
        assertThat(uri.getHost()).isEqualTo(host);
        assertThat(uri.getPort()).isEqualTo(port);
    }

    @Test
    void badSettingsAreNamed() {
        rejects("uri is required", () -> RedisLimiter.builder().limit(1, HOUR).build());
        rejects("malformed", () -> withBadUri().limit(1, HOUR).build());
        rejects("limit is required", () -> withBadUri().build());
        rejects("burst needs", () -> withBadUri().limit(1, HOUR).burst(2).build());
        rejects(
                "burst must be",
                () -> withBadUri()
                        .algorithm(Algorithm.TOKEN_BUCKET)
                        .limit(1, HOUR)
                        .burst(Integer.MAX_VALUE)
                        .build());
        rejects("whole microseconds", () -> withBadUri().limit(1, Duration.ofNanos(1500)));
        rejects("prefix", () -> withBadUri().prefix("{app}"));
        rejects("prefix", () -> withBadUri().prefix(""));
        rejects("name", () -> withBadUri().name("a:b"));
        rejects("timeout", () -> withBadUri().timeout(Duration.ZERO));
        rejects("timeout", () -> withBadUri().timeout(Duration.ofSeconds(Long.MAX_VALUE)));
        rejects("whenDown", () -> withBadUri().whenDown(WhenDown.ALLOW).whenDown(WhenDown.REFUSE));
    }

    private static RedisLimiter.Builder withBadUri() {
        return RedisLimiter.builder().uri("no uri");
    }

    private static void rejects(String words, ThrowingCallable call) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(words);
    }

    @Test
    void logsInWithTheUrisPasswordAndRejectsAWrongOne() throws Exception {
        try (RedisServer server = RedisServer.start("--requirepass", "p@ss")) {
            String uri = server.uri().replace("//", "//:p%40ss@") + "/2";
            try (RedisLimiter limiter = Fixtures.fresh(uri, "1/1h").build()) {
                assertThat(limiter.tryAcquire(1)).isTrue();
                assertThat(limiter.tryAcquire(1)).isFalse();
            }
            for (String wrong : new String[] {server.uri(), server.uri().replace("//", "//:hunter2@")}) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> Fixtures.fresh(wrong, "1/1h").build())
                        .withMessageContaining("password")
                        .withMessageNotContaining("hunter2");
            }
            rejects("DB index", () -> Fixtures.fresh(uri + "00", "1/1h").build());
        }
    }

    @Test
    void closeEndsItsThreadsAndItsConnection() throws Exception {
        try (RedisServer server = RedisServer.start()) {
            server.commands().ping();
            Set<Thread> before = lettuceThreads();
            RedisLimiter limiter = Fixtures.fresh(server.uri(), "1/1h").build();
            limiter.tryAcquire(1);
            assertThat(lettuceThreads())
                    .anyMatch(thread -> !before.contains(thread))
                    .allMatch(Thread::isDaemon);
            limiter.close();
            Fixtures.eventually("the threads end", () -> before.containsAll(lettuceThreads()));
            Fixtures.eventually(
                    "the connection ends",
                    () -> server.commands().clientList().lines().count() == 1);
            assertThatIllegalStateException().isThrownBy(() -> limiter.tryAcquire(1));
        }
    }

    private static Set<Thread> lettuceThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("lettuce-"))
                .collect(Collectors.toSet());
    }
}

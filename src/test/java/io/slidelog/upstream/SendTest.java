package io.slidelog.upstream;

import static io.slidelog.upstream.Loopback.CLIENT;
import static io.slidelog.upstream.Loopback.answer;
import static java.net.http.HttpResponse.BodyHandlers.ofInputStream;
import static java.net.http.HttpResponse.BodyHandlers.ofString;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.slidelog.FakeClock;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Single calls over real connections: retries, failures, and callers who give up. */
class SendTest {
    private static Loopback refusing(int times, String retryAfter) throws IOException {
        return new Loopback((exchange, number) ->
                answer(exchange, number <= times ? 429 : 200, "reply " + number, "Retry-After: " + retryAfter));
    }

    @ParameterizedTest
    @EnumSource
    void retriesARefusalAndShowsTheHandlerOnlyTheLastReply(Sender sender) throws Exception {
        try (Loopback server = refusing(1, "1")) {
            List<Integer> seen = new CopyOnWriteArrayList<>();
            var response = sender.send(
                    UpstreamLimiter.builder().build(), server.to("/").build(), reply -> {
                        seen.add(reply.statusCode());
                        return ofString().apply(reply);
                    });
            assertThat(response.body()).isEqualTo("reply 2");
            assertThat(seen).containsExactly(200);
        }
    }

    @ParameterizedTest
    @EnumSource
    void returnsTheLastRefusalWhenRetriesRunOut(Sender sender) throws Exception {
        try (Loopback server = refusing(99, "1")) {
            var response = sender.send(
                    UpstreamLimiter.builder().maxRetries(1).build(),
                    server.to("/").build(),
                    ofString());
            assertThat(response.statusCode()).isEqualTo(429);
            assertThat(response.body()).isEqualTo("reply 2");
        }
    }

    @ParameterizedTest
    @EnumSource
    void returnsARefusalWhosePauseIsTooLongAndThenSendsNothing(Sender sender) throws Exception {
        try (Loopback server = refusing(99, "3600")) {
            UpstreamLimiter limiter = UpstreamLimiter.builder().build();
            HttpRequest request = server.to("/").build();
            assertThat(sender.send(limiter, request, ofString()).body()).isEqualTo("reply 1");
            assertThatThrownBy(() -> sender.send(limiter, request, ofString()))
                    .isInstanceOf(UpstreamLimitException.class);
            assertThat(server.requests).hasValue(1);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {403, 503})
    void otherRefusalsPauseButAreNotRetried(int status) throws Exception {
        try (Loopback server = new Loopback((exchange, number) -> answer(exchange, status, "no", "Retry-After: 20"))) {
            UpstreamLimiter limiter =
                    UpstreamLimiter.builder().clock(new FakeClock()).build();
            assertThat(limiter.send(CLIENT, server.to("/").build(), ofString()).statusCode())
                    .isEqualTo(status);
            assertThat(server.requests).hasValue(1);
            assertThat(limiter.tryAcquire(server.host(), "GET /")).isEmpty();
        }
    }

    @Test
    void repeatsOnlyWhatIsSafeUnlessTold() throws Exception {
        try (Loopback server = refusing(2, "1")) {
            var text = BodyPublishers.ofString("order");
            var stream = BodyPublishers.ofInputStream(InputStream::nullInputStream);
            HttpRequest post = server.to("/").POST(text).build();
            assertThat(Call.repeatable(server.to("/").PUT(text).build())).isTrue();
            assertThat(Call.repeatable(server.to("/").PUT(stream).build())).isFalse();
            assertThat(Call.repeatable(server.to("/")
                            .POST(text)
                            .header("idempotency-key", "7")
                            .build()))
                    .isTrue();

            assertThat(UpstreamLimiter.builder()
                            .build()
                            .send(CLIENT, post, ofString())
                            .body())
                    .isEqualTo("reply 1");
            UpstreamLimiter bold =
                    UpstreamLimiter.builder().retryIf(request -> true).build();
            assertThat(bold.send(CLIENT, post, ofString()).body()).isEqualTo("reply 3");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBrokenConnectionIsChargedNotRetriedAndFreesTheProbe(Sender sender) throws Exception {
        try (Loopback server = new Loopback((exchange, number) -> {
            if (number > 1) {
                answer(exchange, 200, "ok");
            }
        })) {
            UpstreamLimiter limiter = UpstreamLimiter.builder()
                    .methodLimit("POST /", 5, Duration.ofSeconds(1))
                    .clock(new FakeClock())
                    .maxWait(Duration.ZERO)
                    .retryIf(request -> true)
                    .build();
            HttpRequest post = server.to("/").POST(BodyPublishers.ofString("x")).build();
            assertThatThrownBy(() -> sender.send(limiter, post, ofString())).isInstanceOf(IOException.class);
            assertThat(server.requests).hasValue(1);
            assertThat(sender.send(limiter, post, ofString()).body()).isEqualTo("ok");
            assertThat(limiter.remaining(server.host(), "POST /").values()).containsExactly(3L);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStreamedBodyHoldsNoPermitAndIsReadToItsEnd(Sender sender) throws Exception {
        CountDownLatch finish = new CountDownLatch(1);
        try (Loopback server = new Loopback((exchange, number) -> {
            answer(exchange, 200, "head ", "X-App-Rate-Limit: 5:3600");
            finish.await();
            exchange.getResponseBody().write("tail".getBytes(UTF_8));
        })) {
            UpstreamLimiter limiter = UpstreamLimiter.builder()
                    .hostOf(request -> "host")
                    .methodOf(request -> "method")
                    .build();
            try (InputStream body = sender.send(limiter, server.to("/").build(), ofInputStream())
                    .body()) {
                assertThat(limiter.remaining("host").values()).containsExactly(4L);
                assertThat(limiter.tryAcquire("host", "method")).isPresent();
                finish.countDown();
                assertThat(new String(body.readAllBytes(), UTF_8)).isEqualTo("head tail");
            }
        }
    }

    @Test
    void cancellingLeavesTheQueueOrAbortsTheProbe() throws Exception {
        CountDownLatch arrived = new CountDownLatch(1);
        try (Loopback server = silentAtFirst(arrived)) {
            UpstreamLimiter limiter =
                    UpstreamLimiter.builder().clock(new FakeClock()).build();
            var probe = limiter.sendAsync(CLIENT, server.to("/").build(), ofString());
            var cancelled = limiter.sendAsync(CLIENT, server.to("/cancelled").build(), ofString());
            var last = limiter.sendAsync(CLIENT, server.to("/last").build(), ofString());
            arrived.await();
            cancelled.cancel(true);
            probe.cancel(true);
            assertThat(last.get().body()).isEqualTo("/last was 2");
        }
    }

    @Test
    void interruptingTheProbeLetsTheNextOut() throws Exception {
        CountDownLatch arrived = new CountDownLatch(1);
        try (Loopback server = silentAtFirst(arrived)) {
            UpstreamLimiter limiter =
                    UpstreamLimiter.builder().clock(new FakeClock()).build();
            var probe =
                    new FutureTask<>(() -> limiter.send(CLIENT, server.to("/").build(), ofString()));
            Thread thread = new Thread(probe);
            thread.start();
            arrived.await();
            thread.interrupt();
            assertThatThrownBy(probe::get).hasCauseInstanceOf(InterruptedException.class);
            assertThat(limiter.tryAcquire(server.host(), "GET /")).isPresent();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aProbeThatNeverReturnsDelaysTheNextOnlyForItsTimeout(Sender sender) throws Exception {
        CountDownLatch arrived = new CountDownLatch(1);
        try (Loopback server = silentAtFirst(arrived)) {
            UpstreamLimiter limiter = UpstreamLimiter.builder()
                    .permitTimeout(Duration.ofMillis(100))
                    .build();
            var probe = limiter.sendAsync(CLIENT, server.to("/").build(), ofString());
            arrived.await();
            assertThat(sender.send(limiter, server.to("/").build(), ofString()).body())
                    .isEqualTo("/ was 2");
            assertThat(probe.cancel(true)).as("the probe was still out").isTrue();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aHandlerThatThrowsFailsOnlyItsOwnCall(Sender sender) throws Exception {
        try (Loopback server = refusing(0, "1")) {
            UpstreamLimiter limiter =
                    UpstreamLimiter.builder().maxWait(Duration.ZERO).build();
            AtomicInteger calls = new AtomicInteger();
            assertThatThrownBy(() -> sender.send(limiter, server.to("/").build(), reply -> {
                        throw new IllegalStateException("handler " + calls.incrementAndGet());
                    }))
                    .hasMessageContaining("handler 1");
            assertThat(sender.send(limiter, server.to("/").build(), ofString()).statusCode())
                    .isEqualTo(200);
        }
    }

    private static Loopback silentAtFirst(CountDownLatch arrived) throws IOException {
        return new Loopback((exchange, number) -> {
            if (number == 1) {
                arrived.countDown();
                new CountDownLatch(1).await();
            }
            answer(exchange, 200, exchange.getRequestURI() + " was " + number);
        });
    }
}

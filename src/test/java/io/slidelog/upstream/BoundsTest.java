package io.slidelog.upstream;

import static io.slidelog.upstream.Script.HOST;
import static io.slidelog.upstream.Script.headers;
import static io.slidelog.upstream.VirtualTime.MILLISECOND;
import static io.slidelog.upstream.VirtualTime.SECOND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.COLLECTION;

import io.slidelog.Limit;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Permits that never come back, tables that fill, and bad arguments. */
class BoundsTest {
    @Test
    void aProbeThatNeverReturnsMakesWayAndItsLateReplyIsNotChargedTwice() {
        Script api = new Script();
        Permit lost = api.take("a");
        api.takeAfterExactly(10 * SECOND, "a").report(200, headers("X-App-Rate-Limit: 5:60"));
        lost.report(429, headers("Retry-After: 2"));
        assertThat(api.left()).containsExactly(4L);
        api.takeAfterExactly(2 * SECOND, "a");
    }

    @Test
    void aFailedProbeMakesWayAtOnce() {
        Script api = new Script();
        api.take("a").close();
        api.take("a");
        api.assertBlocked("a");
    }

    @Test
    void anUnreportedPermitStartsItsWindowAtItsTimeout() {
        Script api = new Script(
                UpstreamLimiter.builder().limit(1, Duration.ofSeconds(5)).permitTimeout(Duration.ofSeconds(2)));
        api.take("a");
        api.takeAfterExactly(7 * SECOND, "a");
    }

    @Test
    void onlyTheFirstReportCounts() {
        Script api = new Script(UpstreamLimiter.builder().limit(3, Duration.ofSeconds(5)));
        Permit permit = api.take("a");
        permit.report(200, Map.of());
        permit.report(429, Map.of());
        permit.close();
        assertThat(api.drain("a")).isEqualTo(2);
    }

    @Test
    void unreportedPermitsDoNotPileUp() {
        Script api = new Script(UpstreamLimiter.builder().limit(100_002, Duration.ofSeconds(1)));
        for (int i = 0; i < 100_002; i++) {
            api.take("a");
        }
        api.time.advance(SECOND);
        assertThat(api.left()).containsExactly(2L);
    }

    @Test
    void aHugeWindowKeepsASmallLogThatErrsOnTheSafeSide() {
        SpendingLog window = new SpendingLog("", Limit.parse("1000000/100s"));
        for (long now = 0; now < 300 * SECOND; now += MILLISECOND) {
            window.expire(now);
            window.add(now, 1);
        }
        assertThat(1_000_000 - window.room(0)).isBetween(100_000L, 100_400L);
        assertThat(window).extracting("log", COLLECTION).hasSizeLessThanOrEqualTo(513);
    }

    @Test
    void endlessHostsAndPathsEvictOnlyWhatIsIdle() {
        Script api = new Script(UpstreamLimiter.builder().maxHosts(3).maxMethods(3));
        api.call("a", 200, "X-App-Rate-Limit: 9:60", "X-Method-Rate-Limit: 1:60");
        for (int i = 0; i < 1000; i++) {
            api.limiter.tryAcquire("host" + i, "path" + i).orElseThrow().report(200, Map.of());
        }
        assertThat(api.left()).containsExactly(8L);
        api.assertBlocked("a");
    }

    @Test
    void aMethodThatTheServerCountsCanBeForgottenAndLearnedAgain() {
        Script api = new Script(UpstreamLimiter.builder().maxMethods(1));
        api.call("a", 200, "X-Method-Rate-Limit: 5:60", "X-Method-Rate-Limit-Count: 1:60");
        api.call("b", 200);
        assertThat(api.left("a")).isEmpty();
        Permit probe = api.take("a");
        api.assertBlocked("a");
        probe.report(200, headers("X-Method-Rate-Limit: 5:60", "X-Method-Rate-Limit-Count: 2:60"));
        assertThat(api.drain("a")).isEqualTo(3);
    }

    @Test
    void fullTablesRefuseNewcomersUntilSomethingIsIdle() {
        Script api = new Script(UpstreamLimiter.builder().maxHosts(1).maxMethods(1));
        api.call("a", 200, "X-App-Rate-Limit: 9:60", "X-Method-Rate-Limit: 9:60");
        assertThatThrownBy(() -> api.limiter.acquire(HOST, "b"))
                .isInstanceOf(UpstreamLimitException.class)
                .hasMessageContaining("maxMethods");
        assertThatThrownBy(() -> api.limiter.acquire("other.test", "a")).hasMessageContaining("maxHosts");
        api.time.advance(60 * SECOND);
        assertThat(api.limiter.tryAcquire("other.test", "b")).isPresent();
    }

    @Test
    void aHostThatFillsTheMethodTableLocksOutOnlyItself() {
        Script api = new Script(UpstreamLimiter.builder().maxMethods(10));
        for (int i = 0; i < 10; i++) {
            api.call("m" + i, 429, "X-Rate-Limit-Type: method", "Retry-After: 60");
        }
        for (int i = 0; i < 5; i++) {
            api.limiter
                    .tryAcquire("other.test", "m" + i)
                    .orElseThrow()
                    .report(429, headers("X-Rate-Limit-Type: method"));
        }
        assertThatThrownBy(() -> api.limiter.acquire("other.test", "m5")).hasMessageContaining("maxMethods");
        assertThatThrownBy(() -> api.limiter.acquire(HOST, "new")).hasMessageContaining("maxMethods");
        api.takeAfterExactly(60 * SECOND, "m0");
    }

    @Test
    void defaultNamesGroupWhatAServerWould() {
        HttpRequest request = HttpRequest.newBuilder(
                        URI.create("https://API.test:443/v1/users/42/7/123e4567-e89b-12d3-a456-426614174000/4x?key=1"))
                .build();
        assertThat(Route.hostOf(request)).isEqualTo("api.test");
        assertThat(Route.methodOf(request)).isEqualTo("GET /v1/users/{id}/{id}/{id}/4x");

        request = HttpRequest.newBuilder(URI.create("http://api.test:443"))
                .DELETE()
                .build();
        assertThat(Route.hostOf(request)).isEqualTo("api.test:443");
        assertThat(Route.methodOf(request)).isEqualTo("DELETE /");
        assertThat(new Route("h", "x".repeat(100_000)).method()).hasSize(512);
    }

    @Test
    void badArgumentsAreNamed() {
        Duration second = Duration.ofSeconds(1);
        Map<String, Runnable> bad = Map.of(
                "limit must be from 1", () -> UpstreamLimiter.builder().limit(0, second),
                "window may have one",
                        () -> UpstreamLimiter.builder().limit(1, second).limit(2, second),
                "maxRetries must be from 0 to 100",
                        () -> UpstreamLimiter.builder().maxRetries(-1),
                "maxQueue may be set once",
                        () -> UpstreamLimiter.builder().maxQueue(1).maxQueue(2),
                "maxWait must be from 0", () -> UpstreamLimiter.builder().maxWait(Duration.ofSeconds(Long.MAX_VALUE)),
                "permitTimeout must be from 1", () -> UpstreamLimiter.builder().permitTimeout(Duration.ZERO),
                "maxHosts must be from 1", () -> UpstreamLimiter.builder().maxHosts(0),
                "clock must not be null", () -> UpstreamLimiter.builder().clock(null),
                "host must not be null", () -> new Script().limiter.tryAcquire(null, "a"),
                "status must be from 100", () -> new Script().call("a", -1));
        bad.forEach((message, call) ->
                assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message));
    }
}

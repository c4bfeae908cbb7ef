package io.slidelog.upstream;

import static io.slidelog.upstream.Script.HOST;
import static io.slidelog.upstream.Script.headers;
import static io.slidelog.upstream.VirtualTime.MILLISECOND;
import static io.slidelog.upstream.VirtualTime.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.FakeClock;
import io.slidelog.Limit;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How limits and counts are learned from successes, and then kept. */
class LearningTest {
    private final Script api = new Script();

    @Test
    void oneRequestGoesFirstAndItsReplySetsTheWindows() {
        Permit probe = api.take("a");
        api.assertBlocked("a");
        api.assertBlocked("b");
        probe.report(200, headers("x-app-rate-limit: 100:1,1000:10", "X-APP-RATE-LIMIT-COUNT: 950:10,4:1"));

        assertThat(api.limiter.remaining(HOST))
                .isEqualTo(Map.of(Limit.parse("100/1s"), 96L, Limit.parse("1000/10s"), 50L));
        assertThat(api.drain("a")).isEqualTo(50);
    }

    @Test
    void eachNewMethodLetsOneOutFirstWithoutHoldingUpTheOthers() {
        api.call("a", 200, "X-App-Rate-Limit: 10:1");
        Permit probe = api.take("b");
        api.assertBlocked("b");
        api.take("a");
        probe.report(200, headers("X-Method-Rate-Limit: 3:1", "X-Method-Rate-Limit-Count: 2:1"));
        assertThat(api.drain("b")).isEqualTo(1);
    }

    @Test
    void aLateCountChangesNothing() {
        String limit = "X-App-Rate-Limit: 10:10,100:120";
        api.call("a", 200, limit, "X-App-Rate-Limit-Count: 1:10,1:120");
        Permit second = api.take("a");
        api.call("a", 200, limit, "X-App-Rate-Limit-Count: 3:10,3:120");
        assertThat(api.left()).containsExactly(7L, 97L);
        second.report(200, headers(limit, "X-App-Rate-Limit-Count: 2:10,2:120"));
        assertThat(api.left()).containsExactly(7L, 97L);
    }

    @Test
    void aLateCountFromAnOvertakenProbeChangesNothing() {
        String limit = "X-App-Rate-Limit: 10:10,100:120";
        Script api = new Script(UpstreamLimiter.builder().limit(10, Duration.ofSeconds(10)));
        Permit first = api.take("a");
        api.call("a", 200, limit, "X-App-Rate-Limit-Count: 3:10,3:120");
        assertThat(api.left()).containsExactly(7L, 97L);
        first.report(200, headers(limit, "X-App-Rate-Limit-Count: 2:10,2:120"));
        assertThat(api.left()).containsExactly(7L, 97L);
    }

    @Test
    void aCountThatShowsFewerLeftIsBelievedAndOneThatShowsMoreIsNot() {
        api.call("a", 200, "X-App-Rate-Limit: 10:10", "X-App-Rate-Limit-Count: 1:10");
        api.call("a", 200, "X-App-Rate-Limit: 10:10", "X-App-Rate-Limit-Count: 7:10");
        api.call("a", 200, "X-App-Rate-Limit: 10:10", "X-App-Rate-Limit-Count: 1:10");
        assertThat(api.left()).containsExactly(2L);
        assertThat(api.drain("a")).isEqualTo(2);
    }

    @Test
    void ourOwnRequestsThatExpiredWhileACountWasOnItsWayAreNotTakenForOthers() {
        for (int i = 1; i <= 5; i++) {
            api.call("a", 200, "X-App-Rate-Limit: 10:10", "X-App-Rate-Limit-Count: " + i + ":10");
        }
        api.time.advance(9 * SECOND);
        Permit slow = api.take("a");
        api.time.advance(2 * SECOND);
        slow.report(200, headers("X-App-Rate-Limit: 10:10", "X-App-Rate-Limit-Count: 6:10"));
        assertThat(api.left()).containsExactly(9L);
    }

    @Test
    void requestsInFlightDoNotHideWhatWasSpentBefore() {
        Script api = new Script(UpstreamLimiter.builder().limit(10, Duration.ofSeconds(10)));
        Permit first = api.take("a");
        Permit second = api.take("a");
        first.report(200, headers("X-App-Rate-Limit: 10:10", "X-App-Rate-Limit-Count: 6:10"));
        second.report(200, headers("X-App-Rate-Limit: 10:10", "X-App-Rate-Limit-Count: 7:10"));
        assertThat(api.left()).containsExactly(3L);
    }

    @Test
    void aBareErrorLetsTheNextCallOutAndAMalformedHeaderChangesNothing() {
        api.call("a", 403);
        Permit next = api.take("a");
        api.assertBlocked("a");
        next.report(200, headers("X-App-Rate-Limit: 5:10", "X-App-Rate-Limit-Count: 1:10"));
        api.call("a", 200, "X-App-Rate-Limit: 20:,x", "X-App-Rate-Limit-Count: 20:,x");
        assertThat(api.limiter.remaining(HOST)).isEqualTo(Map.of(Limit.parse("5/10s"), 3L));
    }

    @Test
    void aServerThatAnnouncesNothingIsNotHeldToOneAtATime() {
        api.call("a", 200);
        for (int i = 0; i < 3; i++) {
            api.call("missing", 404);
        }
        for (int i = 0; i < 100; i++) {
            api.take("a");
            api.take("missing");
        }
        assertThat(api.limiter.remaining(HOST)).isEmpty();
    }

    @Test
    void aPlaceIsHeldForOneWindowFromTheReply() {
        Permit probe = api.take("a");
        api.time.advance(300 * MILLISECOND);
        probe.report(200, headers("X-App-Rate-Limit: 1:10"));
        api.takeAfterExactly(10 * SECOND, "a");
    }

    @Test
    void aRequestIsChargedToAllWindowsOrNone() {
        api.call("a", 200, "X-App-Rate-Limit: 3:1,5:60", "X-Method-Rate-Limit: 1:60");
        api.assertBlocked("a");
        assertThat(api.left()).containsExactly(2L, 4L);

        api.call("b", 200, "X-Method-Rate-Limit: 10:60");
        assertThat(api.drain("b")).isEqualTo(1);
        assertThat(api.left()).containsExactly(0L, 2L);
        assertThat(api.left("b")).containsExactly(8L);
        assertThat(api.limiter.tryAcquire("other.test", "a")).isPresent();
    }

    @Test
    void aChangedLimitKeepsWhatIsSpent() {
        for (int i = 0; i < 4; i++) {
            api.call("a", 200, "X-App-Rate-Limit: 10:10");
        }
        api.call("a", 200, "X-App-Rate-Limit: 20:10");
        assertThat(api.left()).containsExactly(15L);
        api.time.advance(5 * SECOND);
        api.call("a", 200, "X-App-Rate-Limit: 8:2,9:30");
        assertThat(api.left()).containsExactly(7L, 3L);
        api.call("a", 200, "X-App-Rate-Limit: 3:30");
        assertThat(api.left()).containsExactly(0L);
        api.takeAfterExactly(25 * SECOND, "a");
        api.assertBlocked("a");
    }

    @Test
    void aLateReplyDoesNotBringBackOldLimits() {
        api.call("a", 200, "X-App-Rate-Limit: 100:10");
        Permit slow = api.take("a");
        api.call("a", 200, "X-App-Rate-Limit: 5:10");
        slow.report(200, headers("X-App-Rate-Limit: 100:10"));
        assertThat(api.left()).containsExactly(2L);
    }

    @Test
    void givenLimitsHoldAtOnceAndYieldToAnnouncedOnes() {
        Script api = new Script(
                UpstreamLimiter.builder().limit(3, Duration.ofSeconds(1)).methodLimit("a", 2, Duration.ofSeconds(1)));
        Permit first = api.take("a");
        api.take("a");
        api.assertBlocked("a");
        api.take("b");
        api.assertBlocked("b");
        first.report(200, headers("X-App-Rate-Limit: 10:1"));
        assertThat(api.drain("b")).isEqualTo(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"api\";r=40;t=12", "\"api\";a=40;w=12"})
    void readsTheDraftInBothSpellings(String usage) {
        api.call("a", 200, "RateLimit-Policy: \"api\";q=100;w=60", "RateLimit: " + usage);
        assertThat(api.drain("a")).isEqualTo(40);

        // More is due in 12 s, but only the server knows how much.
        Permit probe = api.takeAfterExactly(12 * SECOND, "a");
        api.assertBlocked("a");
        probe.report(200, headers("RateLimit: \"api\";r=5;t=9"));
        assertThat(api.drain("a")).isEqualTo(5);
    }

    @Test
    void obeysARemainderWhoseWindowIsNotTold() {
        api.call("a", 200, "RateLimit: \"day\";r=900;t=999, \"burst\";r=3;t=7");
        assertThat(api.drain("a")).isEqualTo(3);
        Permit probe = api.takeAfterExactly(7 * SECOND, "a");
        api.assertBlocked("a");
        probe.report(200, headers("RateLimit: \"burst\";r=9"));
        for (int i = 0; i < 9; i++) {
            api.take("a");
        }
        api.assertBlocked("a");
    }

    @Test
    void spreadsAtTheRateOfTheSlowestWindow() {
        Script api = new Script(UpstreamLimiter.builder().spread());
        api.call("a", 200, "X-App-Rate-Limit: 20:1,100:50");
        api.takeAfterExactly(500 * MILLISECOND, "a").close();
        api.time.advance(510 * MILLISECOND);
        api.take("a").close();
        api.takeAfterExactly(490 * MILLISECOND, "a").close();

        api.time.advance(60 * SECOND);
        assertThat(api.drain("a")).as("idleness earns no burst").isEqualTo(1);
    }

    @Test
    void aClockThatStepsBackGrantsNothingAndTakesNothing() {
        FakeClock clock = new FakeClock(-5 * SECOND);
        UpstreamLimiter limiter = UpstreamLimiter.builder()
                .limit(2, Duration.ofSeconds(10))
                .clock(clock)
                .build();
        limiter.tryAcquire(HOST, "a").orElseThrow().close();
        clock.advance(-100 * SECOND);
        limiter.tryAcquire(HOST, "a").orElseThrow().close();
        clock.advance(109 * SECOND);
        assertThat(limiter.tryAcquire(HOST, "a")).isEmpty();
        clock.advance(SECOND);
        assertThat(limiter.remaining(HOST).values()).containsExactly(2L);
    }
}

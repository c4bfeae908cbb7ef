package io.slidelog.upstream;

import static java.net.http.HttpResponse.BodyHandlers.discarding;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.FakeClock;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The default names of methods. */
class RouteTest {
    private static final String PUUID =
            "kZ8Qw-3nVb_Tn0aYxLr7HsUe2mPcJd9fGiOo4KtWq1RzXyB5vNhMlS6EaDuC_jFgIpTbe-AwQxZrYk";

    /** What should become an identifier stands in brackets. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "/lol/match/v5/matches/[NA1_4000123]",
                "/lol/match/v5/matches/[EUW1_6543210987]/timeline",
                "/lol/match/v5/matches/by-puuid/[" + PUUID + "]/ids",
                "/riot/account/v1/accounts/by-riot-id/[Faker]/[kr]",
                "/riot/account/v1/accounts/by-riot-id/[Hide%20on%20bush]/[KR1]",
                "/riot/account/v1/accounts/me",
                "/riot/account/v1/active-shards/by-game/[val]/by-puuid/[" + PUUID + "]",
                "/lol/champion-mastery/v4/champion-masteries/by-puuid/[" + PUUID + "]/by-champion/[7]",
                "/lol/champion-mastery/v4/champion-masteries/by-puuid/[" + PUUID + "]/top",
                "/lol/league/v4/entries/[RANKED_SOLO_5x5]/[DIAMOND]/[I]",
                "/lol/league/v4/challengerleagues/by-queue/[RANKED_FLEX_SR]",
                "/lol/league/v4/leagues/[123e4567-e89b-12d3-a456-426614174000]",
                "/lol/challenges/v1/challenges/[101000]/leaderboards/by-level/[MASTER]",
                "/lol/challenges/v1/player-data/[" + PUUID + "]",
                "/lol/tournament/v5/codes/[NA04b7a-0e2c6a5d-9f31-4c8e-b1d2-7a6f5e4d3c2b]",
                "/lol/status/v4/platform-data",
                "/tft/league/v1/rated-ladders/[RANKED_TFT_TURBO]/top",
                "/val/match/v1/recent-matches/by-queue/[competitive]",
                "/[2]/users/by/username/[jack]",
                "/api/v10/users/@me/guilds",
                "/v1/customers/[cus_NffrFeUfNV2Hib]",
                "/v1beta2/oauth2/users/[ann@example.com]/conversations.setPurpose",
                "/admin/products/[7.json]"
            })
    void identifiersAreToldFromTheWordsOfARoute(String shape) {
        assertThat(Route.withoutIdentifiers("GET " + shape.replaceAll("[\\[\\]]", "")))
                .isEqualTo("GET " + shape.replaceAll("\\[.*?]", "{id}"));
    }

    @Test
    void allMatchesShareOneCountAndALimitGivenForOneOfThemStillHolds() throws Exception {
        try (Loopback server = new Loopback((exchange, number) -> Loopback.answer(exchange, 200, ""))) {
            UpstreamLimiter limiter = UpstreamLimiter.builder()
                    .methodLimit("GET /matches/NA1_4000123", 5, Duration.ofSeconds(10))
                    .clock(new FakeClock())
                    .build();
            for (int match = 0; match < 3; match++) {
                limiter.send(
                        Loopback.CLIENT,
                        server.to("/matches/NA1_400012" + match).build(),
                        discarding());
            }
            assertThat(limiter.remaining(server.host(), "GET /matches/NA1_4000123")
                            .values())
                    .containsExactly(2L);
        }
    }

    @Test
    void discordsChannelsStayApartThoughTheirMethodIsOne() throws Exception {
        try (Loopback server = new Loopback((exchange, number) -> Loopback.answer(
                exchange,
                200,
                "",
                "X-RateLimit-Bucket: b",
                "X-RateLimit-Remaining: 0",
                "X-RateLimit-Reset-After: 9"))) {
            UpstreamLimiter limiter = UpstreamLimiter.builder()
                    .clock(new FakeClock())
                    .maxWait(Duration.ZERO)
                    .build();
            for (int channel = 0; channel < 3; channel++) {
                limiter.send(
                        Loopback.CLIENT,
                        server.to("/channels/" + channel + "/messages").build(),
                        discarding());
            }
            assertThat(limiter.sendAsync(
                            Loopback.CLIENT, server.to("/channels/1/messages").build(), discarding()))
                    .isCompletedExceptionally();
            assertThat(server.requests).hasValue(3);
        }
    }
}

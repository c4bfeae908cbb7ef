package io.slidelog.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.slidelog.Decision;
import io.slidelog.Limit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The fields and bodies that a client gets. */
class ResponseTest {
    private static final Limit LIMIT = Limit.parse("5/60s");
    private static final Decision REFUSED = Decision.refuse(0, Duration.ofMillis(11_001), LIMIT);

    private static Map<String, String> fields(Decision decision, QuotaFields... families) {
        return QuotaFields.describe(
                QuotaFields.setOf(families),
                List.of(LIMIT),
                decision,
                () -> Decision.allow(5, LIMIT).asFallback());
    }

    private static JsonNode problem(int status, Decision decision) throws Exception {
        return new ObjectMapper().readTree(RefusalBody.PROBLEM.of(new Refusal(status, "api", "user:\"", decision)));
    }

    @Test
    void draft12RenamesTheParameters() {
        assertThat(fields(REFUSED, QuotaFields.DRAFT_12))
                .isEqualTo(Map.of(
                        "RateLimit-Policy", "\"5/60s\";q=5;w=60",
                        "RateLimit", "\"5/60s\";a=0;w=12",
                        "Retry-After", "12"));
    }

    @Test
    void theXFamilySpeaksOfTheTightestRule() {
        Rules rules = RulesFileTest.read(
                "slidelog: {fields: x-ratelimit, rules: [{name: a, limits: 9/m}, {name: b, limits: 3/h}]}");
        long before = Instant.now().getEpochSecond();

        Map<String, String> fields =
                Enforcer.builder(rules).build().admit(Visit.get("/")).fields();

        assertThat(fields)
                .hasSize(3)
                .containsEntry("X-RateLimit-Limit", "3")
                .containsEntry("X-RateLimit-Remaining", "2");
        assertThat(Long.parseLong(fields.get("X-RateLimit-Reset")) - 3600)
                .isBetween(before, Instant.now().getEpochSecond() + 1);
    }

    @Test
    void noFieldReportsAQuotaThatNobodyCounted() {
        QuotaFields[] all = {QuotaFields.DRAFT_10, QuotaFields.X_RATELIMIT};

        assertThat(fields(Decision.allow(4, LIMIT).asFallback(), all)).isEmpty();
        assertThat(fields(REFUSED.asFallback(), all)).isEqualTo(Map.of("Retry-After", "12"));
        // The last permit was counted, but the peek for the exact wait was not.
        assertThat(fields(Decision.allow(0, LIMIT), all)).containsEntry("RateLimit", "\"5/60s\";r=0;t=60");
    }

    @Test
    void aProblemNamesThePolicyOnlyIfOneWasExceeded() throws Exception {
        JsonNode exceeded = problem(429, REFUSED);
        assertThat(exceeded.get("type").asText()).endsWith("#quota-exceeded");
        assertThat(exceeded.get("violated-policies").get(0).asText()).isEqualTo("api:5/60s");
        assertThat(exceeded.get("status").intValue()).isEqualTo(429);
        assertThat(exceeded.get("detail").asText()).contains("12 s");

        assertThat(problem(429, REFUSED.asFallback()).get("type").asText()).isEqualTo("about:blank");
        assertThat(problem(403, Decision.never(0, null)).get("title").asText()).isEqualTo("Forbidden");
    }
}

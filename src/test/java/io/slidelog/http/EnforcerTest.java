package io.slidelog.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.slidelog.FakeClock;
import io.slidelog.Limit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EnforcerTest {
    private final FakeClock clock = new FakeClock();
    private Enforcer enforcer;

    private Enforcer.Builder builder(String rules) {
        return Enforcer.builder(RulesFileTest.read("slidelog.rules: [" + rules + "]"))
                .limiters(rule -> rule.localLimiter().clock(clock).build());
    }

    private void enforce(String rules) {
        enforcer = builder(rules).build();
    }

    private Admission send(Visit visit, int status) {
        Admission admission = enforcer.admit(visit);
        admission.authenticated(visit);
        admission.complete(status);
        return admission;
    }

    /** For each visit in turn, the rule that refused it, or a dash. */
    private String refusers(Visit... visits) {
        List<String> names = new ArrayList<>();
        for (Visit visit : visits) {
            names.add(send(visit, 200).refusal().map(Refusal::rule).orElse("-"));
        }
        return String.join(" ", names);
    }

    @ParameterizedTest
    @ValueSource(strings = {"address", "user"})
    void aRefusalChargesNoRule(String laterKey) {
        enforce("{name: all, limits: 3/m}, {name: x, paths: /x, limits: 1/m, key: " + laterKey + "}");
        Visit x = Visit.get("/x").as("ada");
        Visit y = Visit.get("/y");

        assertThat(refusers(x, x, x, x, y, y, y)).isEqualTo("- x x x - - all");
        clock.advance(Duration.ofMinutes(1));
        assertThat(refusers(x)).isEqualTo("-");
    }

    @Test
    void rulesThatNeedTheUserWaitForAuthentication() {
        enforce("{name: u, key: user, limits: 1/m}, {name: a, limits: 1/m}");

        Admission first = enforcer.admit(Visit.get("/"));
        assertThat(first.rulings()).map(Ruling::client).containsExactly("address:203.0.113.7");
        first.authenticated(Visit.get("/").as("ada"));
        first.authenticated(Visit.get("/").as("ada"));
        assertThat(first.rulings()).map(Ruling::client).containsExactly("address:203.0.113.7", "user:ada");

        assertThat(enforcer.admit(Visit.get("/")).awaitsUser()).isFalse();
    }

    @Test
    void theFirstKeyPresentIsChargedAndKindsShareNothing() {
        enforce("{name: r, key: [header:A, header:B, user, address], limits: 1/m}");
        String same = "203.0.113.7";

        assertThat(refusers(
                        Visit.get("/").with("A", same),
                        Visit.get("/").with("B", same),
                        Visit.get("/").as(same),
                        Visit.get("/"),
                        Visit.get("/").with("A", " "),
                        Visit.get("/").with("A", same).with("B", "other")))
                .isEqualTo("- - - - r r");
    }

    @Test
    void aRequestWithNoKeyGets403UnlessAllowed() {
        enforce(
                "{name: lax, key: user, when-no-key: allow, limits: 1/m}, {name: x, paths: /x, key: user, limits: 1/m}");

        assertThat(refusers(Visit.get("/"), Visit.get("/"))).isEqualTo("- -");
        Admission refused = send(Visit.get("/x"), 200);
        assertThat(refused.refusal().map(Refusal::status)).hasValue(403);
        assertThat(refused.fields()).isEmpty();
    }

    @Test
    void onlyFailuresCountWhenSuccessIsRefunded() {
        enforce("{name: login, limits: 2/m, refund-on: 2xx}, {name: all, limits: 9/m}");
        Visit visit = Visit.get("/");

        assertThat(refusers(visit, visit, visit)).isEqualTo("- - -");
        send(visit, 401);
        assertThat(send(visit, 500).fields().get("RateLimit"))
                .isEqualTo("\"login:2/60s\";r=0;t=60, \"all:9/60s\";r=4;t=60");
        assertThat(refusers(visit)).isEqualTo("login");
    }

    @Test
    void aRefusalReportsItsOwnRuleAlone() {
        enforce("{name: all, limits: 9/m}, {name: search, cost: 5, limits: 7/m}");
        send(Visit.get("/"), 200);
        clock.advance(Duration.ofMillis(20_500));

        assertThat(send(Visit.get("/"), 200).fields())
                .isEqualTo(Map.of(
                        "RateLimit-Policy", "\"search:7/60s\";q=7;w=60",
                        "RateLimit", "\"search:7/60s\";r=2;t=40",
                        "Retry-After", "40"));
    }

    @Test
    void rolesChooseThePlanAndChargesStayWithTheClient() {
        enforce("{name: r, key: user, limits: 1/m, plan-by: role, plans: {blocked: [], pro: 3/m}}");
        Visit pro = Visit.get("/").as("ada", "PRO");

        assertThat(refusers(pro, pro, Visit.get("/").as("ada"), pro, pro)).isEqualTo("- - r - r");
        Admission blocked = send(Visit.get("/").as("bob", "PRO", "blocked"), 200);
        assertThat(blocked.refusal().map(Refusal::status)).hasValue(429);
        assertThat(blocked.fields()).isEqualTo(Map.of("RateLimit", "\"r\";r=0"));
    }

    @Test
    void aResolverChoosesThePlanAndItsMistakeChargesNothing() {
        enforcer = builder("{name: all, limits: 3/m}, {name: r, limits: 1/m, plans: {pro: 9/m}}")
                .planResolver((rule, request) ->
                        request.headers("Plan").stream().findFirst().orElse(null))
                .build();
        Visit pro = Visit.get("/").with("Plan", "pro");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> enforcer.admit(Visit.get("/").with("Plan", "gold")))
                .withMessageContainingAll("rule 'r'", "gold", "[pro]");
        assertThat(refusers(pro, Visit.get("/"), pro, pro, pro)).isEqualTo("- r - - all");
    }

    @Test
    void aDryRunNamesRuleAndClientOnceAndStopsNobody() {
        enforce("{name: trial, key: [header:K, user], limits: 1/m, dry-run: true}");
        List<String> logged = new ArrayList<>();
        Logger logger = Logger.getLogger("io.slidelog.http");
        logger.setFilter(line -> !logged.add(line.getMessage()));
        try {
            Visit key = Visit.get("/").with("K", "abc");
            Visit user = Visit.get("/").as("a\nb");
            assertThat(refusers(key, key, key, user, user, Visit.get("/"))).isEqualTo("- - - - - -");
            assertThat(send(key, 200).fields()).isEmpty();
            assertThat(logged)
                    .containsExactly(
                            "Dry run: rule 'trial' would have refused header:k:sha256=ba7816bf8f01cfea414140de5dae2223",
                            "Dry run: rule 'trial' would have refused user:a?b",
                            "Dry run: rule 'trial' would have refused a request with no key");

            IntStream.range(0, 400).forEach(i -> send(Visit.get("/").as("u" + i / 2), 200));
            assertThat(logged).hasSize(60);
        } finally {
            logger.setFilter(null);
        }
    }

    @Test
    void changedLimitsForgetNothing() {
        enforce("{name: r, cost: 2, limits: 2/m, plans: {pro: 9/m}}");
        Visit visit = Visit.get("/");
        send(visit, 200);

        enforcer.changeLimits("r", null, List.of(Limit.parse("4/m")));

        assertThat(refusers(visit, visit)).isEqualTo("- r");
        assertThat(enforcer.limits("r", "pro")).containsExactly(Limit.parse("9/m"));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> enforcer.changeLimits("r", "pro", List.of(Limit.parse("1/m"))))
                .withMessageContaining("cost 2");
    }

    @Test
    void aClientIsResetByItsNameOrItsWholeValue() {
        enforce("{name: r, key: [header:K, address], limits: 1/m}");
        Visit key = Visit.get("/").with("K", "abc");
        Visit network = Visit.get("/").from("2001:db8::1");
        assertThat(refusers(key, network)).isEqualTo("- -");

        for (String name : List.of("header:K:abc", "header:k:sha256=ba7816bf8f01cfea414140de5dae2223")) {
            enforcer.reset("r", name);
            assertThat(refusers(key, network)).isEqualTo("- r");
        }
        for (String name : List.of("address:2001:db8::/56", "address:2001:db8::2")) {
            enforcer.reset("r", name);
            assertThat(refusers(key, network)).isEqualTo("r -");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> enforcer.reset("r", "s3cret"))
                .withMessageContaining("header:K")
                .withMessageNotContaining("s3cret");
    }
}

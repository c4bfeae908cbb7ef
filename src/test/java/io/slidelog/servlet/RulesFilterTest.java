package io.slidelog.servlet;

import static io.slidelog.servlet.Site.header;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.FakeClock;
import io.slidelog.http.Enforcer;
import io.slidelog.http.HttpRule;
import io.slidelog.http.Rules;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RulesFilterTest {
    private static final Filter SIGN_IN = (request, response, chain) -> {
        var http = (HttpServletRequest) request;
        if (http.getHeader("User") == null) {
            ((HttpServletResponse) response).setStatus(401);
            return;
        }
        chain.doFilter(
                new HttpServletRequestWrapper(http) {
                    @Override
                    public String getRemoteUser() {
                        return getHeader("User");
                    }
                },
                response);
    };

    @RegisterExtension
    final Site site = new Site();

    private static RateLimitFilter.RulesBuilder filter(HttpRule... rules) {
        return RateLimitFilter.forRules(Enforcer.builder(Rules.of(rules))
                .limiters(rule -> rule.localLimiter().clock(new FakeClock()).build())
                .build());
    }

    @ParameterizedTest
    @ValueSource(strings = {"/forward", "/include", "/async", "/error"})
    void chargesOnceHoweverOftenARequestIsDispatched(String path) throws Exception {
        site.start(filter(HttpRule.builder("all").limits("2/60s").build()).build());

        assertThat(header(site.get(path), "RateLimit")).isEqualTo("\"all:2/60s\";r=1;t=60");
        assertThat(List.of(site.status(), site.status())).containsExactly(200, 429);
    }

    @Test
    void twoFiltersShareTheRulesAroundAuthentication() throws Exception {
        var filter = filter(
                HttpRule.builder("user").key("user").limits("1/60s").build(),
                HttpRule.builder("address").limits("3/60s").build());
        site.start(filter.buildBeforeAuthentication(), SIGN_IN, filter.build());

        assertThat(header(site.get("/", "User", "ada"), "RateLimit"))
                .isEqualTo("\"address:3/60s\";r=2;t=60, \"user:1/60s\";r=0;t=60");
        assertThat(header(site.get("/", "User", "ada"), "RateLimit")).isEqualTo("\"user:1/60s\";r=0;t=60");
        assertThat(List.of(site.status(), site.status(), site.status())).containsExactly(401, 401, 429);
        assertThat(site.served).hasValue(1);
    }

    @Test
    void refundsByTheFinalStatus() throws Exception {
        site.start(
                filter(HttpRule.builder("login").limits("1/60s").refundOn("2xx").build())
                        .build());

        for (String path : List.of("/", "/async", "/")) {
            assertThat(site.get(path).statusCode()).isEqualTo(200);
        }
        assertThat(site.get("/async-error").statusCode()).isEqualTo(401);
        assertThat(site.status()).isEqualTo(429);
    }

    @Test
    void theServiceWritesItsOwnRefusal() throws Exception {
        site.start(filter(HttpRule.builder("all").limits("1/60s").build())
                .onRefusal((request, response, refusal) ->
                        response.getWriter().print(refusal.rule() + " " + refusal.client()))
                .build());
        site.get("/");

        var refused = site.get("/");

        assertThat(refused.statusCode()).isEqualTo(429);
        assertThat(refused.body()).isEqualTo("all address:127.0.0.1");
        assertThat(header(refused, "Retry-After")).isEqualTo("60");
    }
}

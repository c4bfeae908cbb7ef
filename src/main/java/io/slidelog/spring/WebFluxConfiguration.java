package io.slidelog.spring;

import io.slidelog.http.Enforcer;
import io.slidelog.http.HttpRule;
import io.slidelog.http.PlanResolver;
import io.slidelog.http.RefusalBody;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/** Puts one web filter before authentication, and one after all other filters. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
final class WebFluxConfiguration {
    @Bean
    ReactiveRules slidelogReactiveRules(
            Enforcer enforcer,
            ObjectProvider<ReactiveRefusalWriter> writer,
            ObjectProvider<SlidelogAutoConfiguration.SharedLimiters> shared,
            ObjectProvider<PlanResolver> resolver) {
        List<HttpRule> rules = enforcer.rules().list();
        rules.stream()
                .filter(HttpRule::plansByRole)
                .forEach(rule -> SetupMistake.requireClass(
                        ExchangeRuleRequest.AUTHENTICATION,
                        "in rule '" + rule.name() + "', plan-by: role",
                        "org.springframework.boot:spring-boot-starter-security"));
        boolean mayBlock = shared.getIfAvailable() != null
                || resolver.getIfAvailable() != null
                || rules.stream().anyMatch(HttpRule::dryRun);
        return new ReactiveRules(
                enforcer, writer.getIfAvailable(() -> writerOf(enforcer.rules().body())), mayBlock);
    }

    @Bean
    @Order(SlidelogAutoConfiguration.EARLY)
    WebFilter slidelogBeforeAuthentication(ReactiveRules rules) {
        return rules::beforeAuthentication;
    }

    @Bean
    @Order(Ordered.LOWEST_PRECEDENCE)
    WebFilter slidelogAfterAuthentication(ReactiveRules rules) {
        return rules::afterAuthentication;
    }

    private static ReactiveRefusalWriter writerOf(RefusalBody body) {
        return (exchange, refusal) -> {
            ServerHttpResponse response = exchange.getResponse();
            response.getHeaders().set("Content-Type", body.contentType());
            return response.writeWith(
                    Mono.just(response.bufferFactory().wrap(body.of(refusal).getBytes(StandardCharsets.UTF_8))));
        };
    }
}

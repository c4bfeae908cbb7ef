package io.slidelog.spring;

import io.slidelog.http.Enforcer;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Adds the Actuator endpoint, and the counting behind it, only where the application exposes it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration")
final class EndpointConfiguration {
    @Bean
    @ConditionalOnAvailableEndpoint(RulesEndpoint.class)
    RuleTallies slidelogRuleTallies() {
        return new RuleTallies();
    }

    @Bean
    @ConditionalOnAvailableEndpoint
    RulesEndpoint slidelogEndpoint(Enforcer enforcer, RuleTallies tallies) {
        return new RulesEndpoint(enforcer, tallies);
    }
}

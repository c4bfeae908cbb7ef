package io.slidelog.spring;

import io.slidelog.http.Enforcer;
import io.slidelog.servlet.RateLimitFilter;
import io.slidelog.servlet.RefusalWriter;
import jakarta.servlet.Filter;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;

/** Puts one servlet filter before authentication, and one after all other filters. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
final class MvcConfiguration {
    private final RateLimitFilter.RulesBuilder filters;

    MvcConfiguration(Enforcer enforcer, ObjectProvider<RefusalWriter> writer) {
        filters = RateLimitFilter.forRules(enforcer);
        writer.ifAvailable(filters::onRefusal);
    }

    @Bean
    FilterRegistrationBean<RateLimitFilter> slidelogBeforeAuthentication(Environment environment) {
        long security = environment.getProperty("spring.security.filter.order", Long.class, 0L);
        long order = Math.max(Ordered.HIGHEST_PRECEDENCE, Math.min(SlidelogAutoConfiguration.EARLY, security - 1));
        var registration = new FilterRegistrationBean<>(filters.buildBeforeAuthentication());
        registration.setOrder((int) order);
        return registration;
    }

    /** A plain bean, because Boot would put a registration before an application's own filters that have no order. */
    @Bean
    Filter slidelogAfterAuthentication() {
        return filters.build();
    }
}

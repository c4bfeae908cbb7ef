package io.slidelog.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.slidelog.RateLimiter;
import io.slidelog.http.HttpRule;
import io.slidelog.metrics.MeteredLimiter;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Gives each rule meters, tagged with its name. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
final class MeterConfiguration {
    /** Names no type of Micrometer, so that it loads without. */
    interface RuleMeters {
        RateLimiter watch(HttpRule rule, RateLimiter limiter);
    }

    private final List<MeteredLimiter> limiters = new ArrayList<>();

    @Bean
    RuleMeters slidelogRuleMeters() {
        return (rule, limiter) -> {
            MeteredLimiter metered = MeteredLimiter.of(rule.name(), limiter);
            limiters.add(metered);
            return metered;
        };
    }

    /** Binds late: a MeterBinder bean would make a circle with a PlanResolver whose database has meters. */
    @Bean
    @Lazy(false)
    SmartInitializingSingleton slidelogMeterBinding(ObjectProvider<MeterRegistry> registries) {
        return () -> registries.ifUnique(registry -> limiters.forEach(limiter -> limiter.bindTo(registry)));
    }
}

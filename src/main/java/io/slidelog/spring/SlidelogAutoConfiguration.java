package io.slidelog.spring;

import io.slidelog.RateLimiter;
import io.slidelog.http.Enforcer;
import io.slidelog.http.HttpRule;
import io.slidelog.http.PlanResolver;
import io.slidelog.http.Rules;
import java.util.function.Function;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/**
 * Applies the rules under {@code slidelog} to a web application. The {@link Enforcer} is a bean, through which code can
 * change a limit or reset a client. These beans of the application are used if they exist: a {@link PlanResolver}, a
 * {@code RefusalWriter} or {@link ReactiveRefusalWriter}, and a {@code RedisStore}.
 */
@AutoConfiguration
@ConditionalOnWebApplication
@Conditional(EnvironmentRules.class)
@Import({
    RedisConfiguration.class,
    MvcConfiguration.class,
    WebFluxConfiguration.class,
    MeterConfiguration.class,
    EndpointConfiguration.class
})
public final class SlidelogAutoConfiguration {
    /**
     * The order of the filter that runs before authentication: after Boot's filters that observe a request and settle its
     * method, and before Spring Security's at -100.
     */
    static final int EARLY = -9000;

    /** Makes a rule's limiter in a store that instances share. */
    interface SharedLimiters extends Function<HttpRule, RateLimiter> {}

    SlidelogAutoConfiguration() {}

    @Bean
    Rules slidelogRules(Environment environment) {
        return SetupMistake.during(() -> EnvironmentRules.read(environment));
    }

    @Bean
    @Lazy(false)
    Enforcer slidelogEnforcer(
            Rules rules,
            ObjectProvider<SharedLimiters> shared,
            ObjectProvider<PlanResolver> resolver,
            ObjectProvider<MeterConfiguration.RuleMeters> meters,
            ObjectProvider<RuleTallies> tallies) {
        Function<HttpRule, RateLimiter> store =
                shared.getIfAvailable(() -> rule -> rule.localLimiter().build());
        Enforcer.Builder enforcer = Enforcer.builder(rules).limiters(rule -> {
            MeterConfiguration.RuleMeters metered = meters.getIfAvailable();
            RateLimiter limiter = store.apply(rule);
            return metered == null ? limiter : metered.watch(rule, limiter);
        });
        resolver.ifAvailable(enforcer::planResolver);
        tallies.ifAvailable(counts -> enforcer.onRuling(counts::record));
        return SetupMistake.during(enforcer::build);
    }
}

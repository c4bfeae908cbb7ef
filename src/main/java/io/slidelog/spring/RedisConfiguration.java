package io.slidelog.spring;

import io.slidelog.Limit;
import io.slidelog.http.HttpRule;
import io.slidelog.http.Rules;
import io.slidelog.redis.RedisLimiter;
import io.slidelog.redis.RedisStore;
import io.slidelog.redis.WhenDown;
import java.util.Locale;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/** Keeps the counts in the Redis that {@code spring.data.redis.*} names, and reports on it in the health check. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty(name = "slidelog.store", havingValue = "redis")
final class RedisConfiguration {
    /** The rules are an argument so that a mistake in them is reported before anything connects. */
    @Bean
    @ConditionalOnMissingBean
    RedisStore slidelogRedisStore(Rules rules, Environment environment, ObjectProvider<SslBundles> bundles) {
        SetupMistake.requireClass(
                "io.lettuce.core.RedisClient",
                "store: redis, for the rules "
                        + rules.list().stream().map(HttpRule::name).toList() + ",",
                "io.lettuce:lettuce-core");
        try {
            return Binder.get(environment)
                    .bindOrCreate("spring.data.redis", RedisProperties.class)
                    .store(bundles::getObject)
                    .build();
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new SetupMistake("slidelog: with spring.data.redis, " + e.getMessage(), e);
        }
    }

    @Bean
    SlidelogAutoConfiguration.SharedLimiters slidelogRedisLimiters(RedisStore store, Environment environment) {
        Binder settings = Binder.get(environment);
        String whenDown = settings.bind("slidelog.when-down", String.class)
                .orElse("allow")
                .toUpperCase(Locale.ROOT);
        return rule -> {
            RedisLimiter.Builder limiter = RedisLimiter.builder().store(store).name(rule.name());
            settings.bind("slidelog.key-prefix", String.class).ifBound(limiter::prefix);
            rule.limits().forEach(limiter::limit);
            rule.plans().forEach((plan, limits) -> limiter.plan(plan, limits.toArray(Limit[]::new)));
            if (whenDown.equals("LOCAL")) {
                // A local limiter holds no thread or connection, so it needs no closing.
                limiter.whenDown(rule.localLimiter().build());
            } else {
                limiter.whenDown(WhenDown.valueOf(whenDown));
            }
            return limiter.build();
        };
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
    @ConditionalOnProperty(name = "management.health.slidelog.enabled", matchIfMissing = true)
    static final class Boot3Health {
        @Bean
        HealthIndicator slidelogHealthIndicator(RedisStore store) {
            return () -> store.checkHealth()
                    .map(cause -> Health.down().withDetail("error", cause))
                    .orElseGet(Health::up)
                    .build();
        }
    }

    /** Boot 4 has the same types in another package. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    @ConditionalOnProperty(name = "management.health.slidelog.enabled", matchIfMissing = true)
    static final class Boot4Health {
        @Bean
        org.springframework.boot.health.contributor.HealthIndicator slidelogHealthIndicator(RedisStore store) {
            return () -> store.checkHealth()
                    .map(cause -> org.springframework.boot.health.contributor.Health.down()
                            .withDetail("error", cause))
                    .orElseGet(org.springframework.boot.health.contributor.Health::up)
                    .build();
        }
    }
}

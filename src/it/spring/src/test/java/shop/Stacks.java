package shop;

import io.slidelog.http.Enforcer;
import io.slidelog.http.PlanResolver;
import io.slidelog.servlet.RefusalWriter;
import io.slidelog.spring.ReactiveRefusalWriter;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.nio.charset.StandardCharsets;
import java.security.Principal;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.crypto.password.NoOpPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/** The beans that an application writes itself, for each stack. */
final class Stacks {
    private Stacks() {}

    static Class<?> security() {
        return Shop.WEBFLUX ? WebFluxSecurity.class : MvcSecurity.class;
    }

    static Class<?> ownRefusal() {
        return Shop.WEBFLUX ? WebFluxRefusal.class : MvcRefusal.class;
    }

    static Class<?> ownSignIn() {
        return Shop.WEBFLUX ? WebFluxSignIn.class : MvcSignIn.class;
    }

    private static List<UserDetails> users() {
        return List.of(
                User.withUsername("ada").password("pw").roles("PRO").build(),
                User.withUsername("bob").password("pw").roles("USER").build(),
                User.withUsername("eve").password("pw").roles("BLOCKED").build());
    }

    /** Plain passwords spare the tests the time that hashing takes. */
    static class PlainPasswords {
        @Bean
        @SuppressWarnings("deprecation")
        PasswordEncoder passwords() {
            return NoOpPasswordEncoder.getInstance();
        }
    }

    /** Blocks, as a look-up in a database would. */
    static class Plans {
        @Bean
        PlanResolver planResolver() {
            return (rule, request) -> {
                LockSupport.parkNanos(1);
                return request.headers("X-Api-Key").stream().anyMatch(key -> key.startsWith("pro-")) ? "pro" : null;
            };
        }
    }

    static class MvcSecurity extends PlainPasswords {
        @Bean
        SecurityFilterChain chain(HttpSecurity http) throws Exception {
            return http.csrf(csrf -> csrf.disable())
                    .httpBasic(Customizer.withDefaults())
                    .authorizeHttpRequests(paths -> paths.requestMatchers("/account/**")
                            .authenticated()
                            .anyRequest()
                            .permitAll())
                    .build();
        }

        @Bean
        InMemoryUserDetailsManager accounts() {
            return new InMemoryUserDetailsManager(users());
        }
    }

    static class WebFluxSecurity extends PlainPasswords {
        @Bean
        SecurityWebFilterChain chain(ServerHttpSecurity http) {
            return http.csrf(csrf -> csrf.disable())
                    .httpBasic(Customizer.withDefaults())
                    .authorizeExchange(paths -> paths.pathMatchers("/account/**")
                            .authenticated()
                            .anyExchange()
                            .permitAll())
                    .build();
        }

        @Bean
        MapReactiveUserDetailsService accounts() {
            return new MapReactiveUserDetailsService(users());
        }

        /** The control for BlockHound: a route that calls Redis on the event loop. */
        @Bean
        WebFilter careless(Enforcer enforcer) {
            return (exchange, chain) -> {
                if (exchange.getRequest().getHeaders().getFirst("Careless") != null) {
                    enforcer.reset("api", "address:192.0.2.1");
                }
                return chain.filter(exchange);
            };
        }
    }

    /** Signs everybody in as ada, in a filter that has no order. */
    static class MvcSignIn {
        @Bean
        Filter signIn() {
            return (request, response, chain) -> chain.doFilter(
                    new HttpServletRequestWrapper((HttpServletRequest) request) {
                        @Override
                        public Principal getUserPrincipal() {
                            return () -> "ada";
                        }
                    },
                    response);
        }
    }

    static class WebFluxSignIn {
        @Bean
        WebFilter signIn() {
            return (exchange, chain) -> chain.filter(
                    exchange.mutate().principal(Mono.just(() -> "ada")).build());
        }
    }

    static class MvcRefusal {
        @Bean
        RefusalWriter refusalWriter() {
            return (request, response, refusal) -> response.getWriter().print("No, says " + refusal.rule());
        }
    }

    static class WebFluxRefusal {
        @Bean
        ReactiveRefusalWriter refusalWriter() {
            return (exchange, refusal) -> exchange.getResponse()
                    .writeWith(Mono.just(exchange.getResponse()
                            .bufferFactory()
                            .wrap(("No, says " + refusal.rule()).getBytes(StandardCharsets.UTF_8))));
        }
    }
}

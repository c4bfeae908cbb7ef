package io.slidelog.spring;

import io.slidelog.http.Refusal;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Writes the response to a refused request under WebFlux, where a bean of this type is used. */
@FunctionalInterface
public interface ReactiveRefusalWriter {
    /** Writes the body, without blocking. The status and the rate-limit fields are set already, and may be changed. */
    Mono<Void> write(ServerWebExchange exchange, Refusal refusal);
}

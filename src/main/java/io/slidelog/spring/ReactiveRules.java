package io.slidelog.spring;

import io.slidelog.http.Admission;
import io.slidelog.http.Enforcer;
import io.slidelog.http.Refusal;
import io.slidelog.http.RuleRequest;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Applies rules under WebFlux, in two steps around authentication.
 *
 * <p>A local limiter never blocks, and is asked on the event loop. Redis, a plan resolver and a dry run's log may block,
 * so with any of those the enforcer runs on threads of our own. The rest of the request does not stay on them, and so
 * neither the application nor a slow Redis can starve the other.
 */
final class ReactiveRules implements AutoCloseable {
    private static final String ADMISSION = Admission.class.getName();
    private static final int MAX_THREADS = 200;
    private static final int MAX_QUEUED_PER_THREAD = 100_000;
    private static final int IDLE_SECONDS = 60;

    private final Enforcer enforcer;
    private final ReactiveRefusalWriter writer;
    private final @Nullable Scheduler threads;

    ReactiveRules(Enforcer enforcer, ReactiveRefusalWriter writer, boolean mayBlock) {
        this.enforcer = enforcer;
        this.writer = writer;
        threads = mayBlock
                ? Schedulers.newBoundedElastic(MAX_THREADS, MAX_QUEUED_PER_THREAD, "slidelog-rules", IDLE_SECONDS, true)
                : null;
    }

    Mono<Void> beforeAuthentication(ServerWebExchange exchange, WebFilterChain chain) {
        RuleRequest request = new ExchangeRuleRequest(exchange.getRequest(), null);
        if (threads != null && !enforcer.covers(request)) {
            return chain.filter(exchange);
        }
        return run(() -> enforcer.admit(request)).flatMap(admission -> {
            exchange.getAttributes().put(ADMISSION, admission);
            exchange.getResponse().beforeCommit(() -> finish(exchange.getResponse(), admission));
            return proceed(exchange, chain, admission);
        });
    }

    Mono<Void> afterAuthentication(ServerWebExchange exchange, WebFilterChain chain) {
        Admission admission = exchange.getAttribute(ADMISSION);
        if (admission == null || !admission.awaitsUser()) {
            return chain.filter(exchange);
        }
        return exchange.getPrincipal()
                .singleOptional()
                .flatMap(user -> run(() -> {
                    admission.authenticated(new ExchangeRuleRequest(exchange.getRequest(), user.orElse(null)));
                    return admission;
                }))
                .flatMap(asked -> proceed(exchange, chain, asked));
    }

    @Override
    public void close() {
        if (threads != null) {
            threads.dispose();
        }
    }

    private Mono<Void> proceed(ServerWebExchange exchange, WebFilterChain chain, Admission admission) {
        Optional<Refusal> refusal = admission.refusal();
        if (refusal.isEmpty()) {
            return chain.filter(exchange);
        }
        ServerHttpResponse response = exchange.getResponse();
        response.setStatusCode(HttpStatusCode.valueOf(refusal.get().status()));
        admission.fields().forEach(response.getHeaders()::set);
        return writer.write(exchange, refusal.get());
    }

    /** Runs just before the response is sent, when its status is final, so that the client's next request sees a refund. */
    private Mono<Void> finish(ServerHttpResponse response, Admission admission) {
        if (admission.refusal().isEmpty()) {
            admission.fields().forEach(response.getHeaders()::set);
        }
        if (!admission.mayRefund()) {
            return Mono.empty();
        }
        HttpStatusCode status = response.getStatusCode();
        return run(() -> {
                    admission.complete(status == null ? 200 : status.value());
                    return admission;
                })
                .then();
    }

    private <T> Mono<T> run(Callable<T> work) {
        Mono<T> result = Mono.fromCallable(work);
        // hide() keeps publishOn from fusing with the call, which would move the call itself to the parallel threads.
        return threads == null ? result : result.subscribeOn(threads).hide().publishOn(Schedulers.parallel());
    }
}

package io.slidelog.upstream;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/** One caller's request for one permit. Guarded by the desk's lock. */
final class PermitRequest {
    final Ticket ticket;
    final Scope host;
    final Scope method;

    /** The group of methods whose quota it needs, as far as is known. */
    @Nullable
    Scope group;

    /** How a blocked thread is woken; null for an asynchronous caller, who is told through the future. */
    final @Nullable Condition wake;

    final CompletableFuture<Permit> future = new CompletableFuture<>();

    @Nullable
    Permit permit;

    @Nullable
    UpstreamLimitException failure;

    PermitRequest(Ticket ticket, Scope host, Scope method, @Nullable Condition wake) {
        this.ticket = ticket;
        this.host = host;
        this.method = method;
        this.wake = wake;
    }

    boolean decided() {
        return permit != null || failure != null;
    }

    long number() {
        return ticket.number();
    }

    List<Scope> scopes() {
        return group == null ? List.of(host, method) : List.of(host, method, group);
    }

    /** The earliest time at which all its scopes might have room. */
    long readyAt(long now) {
        return scopes().stream()
                .mapToLong(scope -> scope.readyAt(ticket.cost(), now))
                .max()
                .orElse(now);
    }

    /** A call's place in the queue and the end of its patience. Both last through its retries. */
    record Ticket(Route route, Map<String, Long> cost, long number, long deadline, boolean retry) {
        Ticket again() {
            return new Ticket(route, cost, number, deadline, true);
        }
    }
}

package io.slidelog.upstream;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/** One caller's request for one permit. Guarded by the dispatcher's lock. */
final class Waiter {
    final Ticket ticket;
    final Scope host;
    final Scope method;

    /** How a blocked thread is woken; null for an asynchronous caller, who is told through the future. */
    final @Nullable Condition wake;

    final CompletableFuture<Permit> future = new CompletableFuture<>();

    @Nullable
    Permit permit;

    @Nullable
    UpstreamLimitException failure;

    Waiter(Ticket ticket, Scope host, Scope method, @Nullable Condition wake) {
        this.ticket = ticket;
        this.host = host;
        this.method = method;
        this.wake = wake;
    }

    boolean decided() {
        return permit != null || failure != null;
    }

    /** The earliest time at which both scopes might have room. */
    long readyAt(long now) {
        return Math.max(host.readyAt(now), method.readyAt(now));
    }

    /** A call's place in the queue and the end of its patience. Both last through its retries. */
    record Ticket(Route route, long number, long deadline, boolean retry) {
        Ticket again() {
            return new Ticket(route, number, deadline, true);
        }
    }
}

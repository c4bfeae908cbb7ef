package io.slidelog.upstream;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Callers in order of arrival, but for those whose scope is blocked. Not thread-safe.
 *
 * <p>Callers on one route form a <em>lane</em>, and the first of each lane stands at the <em>gate</em> of the scope that
 * blocks it. A gate is looked at only when its scope has changed or its time has come, and then only for as long as
 * callers pass. So those who wait cost a call on another scope nothing.
 *
 * <p>All calls have the same patience, so the order of arrival is also the order of their deadlines.
 */
final class WaitQueue {
    private static final long NEVER = Long.MAX_VALUE;
    private static final Comparator<PermitRequest> BY_ARRIVAL = Comparator.comparingLong(PermitRequest::number);

    private static final class Gate {
        final Scope scope;
        final long order;
        final TreeSet<PermitRequest> callers = new TreeSet<>(BY_ARRIVAL);
        long recheckAt = NEVER;

        Gate(Scope scope, long order) {
            this.scope = scope;
            this.order = order;
        }
    }

    /** A gate to look at, and the number of its first caller, so that the earliest goes first among all gates. */
    private record Look(long number, Gate gate) {}

    private final Scopes scopes;
    private final TreeSet<PermitRequest> all = new TreeSet<>(BY_ARRIVAL);
    private final Map<Route, TreeSet<PermitRequest>> lanes = new HashMap<>();
    private final Map<Scope, Gate> gates = new HashMap<>();
    private final Map<PermitRequest, Gate> standing = new HashMap<>();
    private final PriorityQueue<Look> looks = new PriorityQueue<>(Comparator.comparingLong(Look::number));
    private final TreeSet<Gate> timed =
            new TreeSet<>(Comparator.<Gate>comparingLong(gate -> gate.recheckAt).thenComparingLong(gate -> gate.order));
    private long gatesMade;

    WaitQueue(Scopes scopes) {
        this.scopes = scopes;
    }

    int size() {
        return all.size();
    }

    @Nullable
    PermitRequest mostUrgent() {
        return all.isEmpty() ? null : all.first();
    }

    /** Whether a newcomer has room, and would overtake nobody who waits for the same. */
    boolean mayPass(PermitRequest request, long now) {
        TreeSet<PermitRequest> lane = lanes.get(request.ticket.route());
        return blocker(request, now) == null && (lane == null || lane.first().number() > request.number());
    }

    /** Brings the request's group up to date, and returns the first of its scopes that it has to wait for. */
    private @Nullable Scope blocker(PermitRequest request, long now) {
        request.group = scopes.group(request.ticket.route(), request.host, request.method, now);
        for (Scope scope : request.scopes()) {
            Gate gate = gates.get(scope);
            if ((gate != null && gate.callers.first().number() < request.number())
                    || !scope.hasRoom(request.ticket.cost(), now)) {
                return scope;
            }
        }
        return null;
    }

    void add(PermitRequest request, long now) {
        all.add(request);
        request.host.waiters++;
        scopes.pin(request.host);
        scopes.pin(request.method);
        TreeSet<PermitRequest> lane = lanes.computeIfAbsent(request.ticket.route(), route -> new TreeSet<>(BY_ARRIVAL));
        lane.add(request);
        if (lane.first().equals(request)) {
            PermitRequest overtaken = lane.higher(request);
            if (overtaken != null) {
                leaveGate(overtaken, now);
            }
            standAt(request.method, request);
        }
    }

    /** Returns whether the request was in the queue. */
    boolean remove(PermitRequest request, long now) {
        if (request.decided() || !all.remove(request)) {
            return false;
        }
        TreeSet<PermitRequest> lane = Objects.requireNonNull(lanes.get(request.ticket.route()));
        lane.remove(request);
        if (lane.isEmpty()) {
            lanes.remove(request.ticket.route());
        } else if (standing.containsKey(request)) {
            standAt(request.method, lane.first());
        }
        leaveGate(request, now);
        request.host.waiters--;
        scopes.unpin(request.host, now);
        scopes.unpin(request.method, now);
        return true;
    }

    /** Has the next {@link #serve} look at those who wait for this scope. */
    void changed(Scope scope) {
        Gate gate = gates.get(scope);
        if (gate != null) {
            looks.add(new Look(gate.callers.first().number(), gate));
        }
    }

    /**
     * Takes out each caller for whom there is room and hands it to {@code admit}, which must charge it. A caller for whom
     * there will be none in time goes to {@code hopeless}, which must remove it. Returns the next time at which another
     * might have room without any reply, or {@link Long#MAX_VALUE}.
     */
    long serve(long now, Consumer<PermitRequest> admit, Consumer<PermitRequest> hopeless) {
        while (!timed.isEmpty() && timed.first().recheckAt <= now) {
            changed(timed.first().scope);
            recheck(timed.first(), NEVER);
        }
        for (Look look = looks.poll(); look != null; look = looks.poll()) {
            Gate gate = look.gate;
            // Whatever gives a gate another first caller also asks for another look.
            if (gate.callers.isEmpty() || gate.callers.first().number() != look.number) {
                continue;
            }
            PermitRequest first = gate.callers.first();
            Scope blocker = blocker(first, now);
            if (blocker == null) {
                remove(first, now);
                admit.accept(first);
            } else if (first.readyAt(now) > first.ticket.deadline()) {
                hopeless.accept(first);
            } else if (first.scopes().contains(gate.scope) && !gate.scope.hasRoom(first.ticket.cost(), now)) {
                recheck(gate, gate.scope.recheckAt(first.ticket.cost(), now));
            } else {
                leaveGate(first, now);
                standAt(blocker, first);
            }
        }
        return timed.isEmpty() ? NEVER : timed.first().recheckAt;
    }

    private void standAt(Scope scope, PermitRequest request) {
        Gate gate = gates.computeIfAbsent(scope, unused -> new Gate(scope, gatesMade++));
        gate.callers.add(request);
        standing.put(request, gate);
        scopes.pin(scope);
        changed(scope);
    }

    private void leaveGate(PermitRequest request, long now) {
        Gate gate = standing.remove(request);
        if (gate != null) {
            gate.callers.remove(request);
            if (gate.callers.isEmpty()) {
                gates.remove(gate.scope);
                recheck(gate, NEVER);
            }
            changed(gate.scope);
            scopes.unpin(gate.scope, now);
        }
    }

    private void recheck(Gate gate, long at) {
        timed.remove(gate);
        gate.recheckAt = at;
        if (at != NEVER) {
            timed.add(gate);
        }
    }
}

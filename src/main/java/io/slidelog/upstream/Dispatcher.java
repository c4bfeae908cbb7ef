package io.slidelog.upstream;

import io.slidelog.Limit;
import io.slidelog.upstream.Reply.Culprit;
import io.slidelog.upstream.Waiter.Ticket;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Hands out permits and takes them back.
 *
 * <p>One lock guards all state, which is how a request is charged to all its windows or none. It is never held across
 * I/O or a caller's continuation. Every operation takes effect under it in three steps: bring time up to date (expire
 * permits, serve the queue), make its change, and serve the queue again. So whenever the lock is free, nobody in the
 * queue has room, and a newcomer who finds room overtakes no one who could have used it.
 *
 * <p>There is no thread to watch the time. The first of the blocked threads sleeps until {@link #nextEvent} on behalf of
 * all, and the timer is set only while an asynchronous caller waits.
 *
 * <p>Times are nanoseconds since construction and never fall, so they compare plainly even if the clock wraps.
 */
final class Dispatcher {
    /** Bounds the memory of a caller who never reports: beyond it, the oldest permit times out early. */
    private static final int MOST_IN_FLIGHT = 100_000;

    private static final long NEVER = Long.MAX_VALUE;

    private final Settings settings;
    private final ReentrantLock lock = new ReentrantLock();
    private final Scopes scopes;
    private final WaitQueue queue = new WaitQueue();
    private final Set<Permit> inFlight = new LinkedHashSet<>();
    private final Set<Condition> sleepers = new LinkedHashSet<>();
    private final long origin;

    private long latest;
    private long tickets;
    private long serials;
    private int asyncWaiters;
    private long nextEvent = NEVER;
    private long alarmAt = NEVER;
    private @Nullable Future<?> alarm;

    Dispatcher(Settings settings) {
        this.settings = settings;
        scopes = new Scopes(settings);
        origin = settings.clock().getAsLong();
    }

    Ticket ticket(Route route) {
        lock.lock();
        try {
            return new Ticket(route, ++tickets, now() + settings.maxWaitNanos(), false);
        } finally {
            lock.unlock();
        }
    }

    Optional<Permit> tryAcquire(Route route) {
        return compute(now -> {
            try {
                Scope host = scopes.host(route, now);
                Scope method = scopes.method(route, host, now);
                boolean room = host.hasRoom(now) && method.hasRoom(now);
                return room ? Optional.of(issue(host, method, now)) : Optional.empty();
            } catch (UpstreamLimitException tablesFull) {
                return Optional.empty();
            }
        });
    }

    Permit acquire(Ticket ticket) throws UpstreamLimitException, InterruptedException {
        lock.lockInterruptibly();
        Condition wake = lock.newCondition();
        try {
            Waiter waiter = enter(ticket, wake, tick());
            sleepers.add(wake);
            try {
                sleep(waiter, wake);
            } catch (InterruptedException e) {
                queue.remove(waiter);
                if (waiter.permit != null) {
                    finish(waiter.permit, false);
                }
                throw e;
            }
            if (waiter.failure != null) {
                // It may have been made on another caller's thread.
                waiter.failure.fillInStackTrace();
                throw waiter.failure;
            }
            return Objects.requireNonNull(waiter.permit);
        } finally {
            sleepers.remove(wake);
            serveAndUnlock();
        }
    }

    private void sleep(Waiter waiter, Condition wake) throws InterruptedException {
        // The wait is bounded in real time as well, or a fake clock that stands still would hang its test.
        long realDeadline = System.nanoTime() + (waiter.ticket.deadline() - latest);
        while (!waiter.decided()) {
            long now = tick();
            long left = realDeadline - System.nanoTime();
            if (waiter.decided()) {
                return;
            } else if (left <= 0) {
                giveUp(waiter, now);
            } else {
                boolean watchman = sleepers.iterator().next().equals(wake);
                long unused = wake.awaitNanos(watchman ? Math.min(left, nextEvent - now) : left);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The stage only withdraws the waiter.
    CompletableFuture<Permit> acquireAsync(Ticket ticket) {
        return compute(now -> {
            try {
                Waiter waiter = enter(ticket, null, now);
                if (waiter.permit != null) {
                    return CompletableFuture.completedFuture(waiter.permit);
                }
                asyncWaiters++;
                waiter.future.whenComplete((permit, failure) -> withdraw(waiter));
                return waiter.future;
            } catch (UpstreamLimitException e) {
                return CompletableFuture.failedFuture(e);
            }
        });
    }

    private void withdraw(Waiter waiter) {
        lock.lock();
        try {
            if (queue.remove(waiter)) {
                asyncWaiters--;
            }
        } finally {
            serveAndUnlock();
        }
    }

    /** Returns a waiter that has its permit or is in the queue. */
    private Waiter enter(Ticket ticket, @Nullable Condition wake, long now) throws UpstreamLimitException {
        Scope host = scopes.host(ticket.route(), now);
        Waiter waiter = new Waiter(ticket, host, scopes.method(ticket.route(), host, now), wake);
        if (host.hasRoom(now) && waiter.method.hasRoom(now)) {
            waiter.permit = issue(host, waiter.method, now);
        } else if (waiter.readyAt(now) > ticket.deadline() || now >= ticket.deadline()) {
            throw tooLong(waiter, now);
        } else if (queue.size() >= settings.maxQueue() && !ticket.retry()) {
            throw refusal(waiter, "the queue is full at maxQueue (" + settings.maxQueue() + ")", now);
        } else {
            queue.add(waiter);
        }
        return waiter;
    }

    private Permit issue(Scope host, Scope method, long now) {
        Permit permit = new Permit(this, host, method, ++serials, now);
        host.take(permit.serial, now);
        method.take(permit.serial, now);
        inFlight.add(permit);
        return permit;
    }

    void report(Permit permit, Reply reply) {
        update(now -> {
            if (permit.finished) {
                return;
            }
            permit.finished = true;
            Scope host = permit.host;
            host.limitsMethods |= !reply.method().isEmpty();
            Culprit culprit = reply.culprit(host.limitsMethods);
            host.learn(permit.serial, reply.application());
            permit.method.learn(permit.serial, reply.method());
            land(permit, now, culprit != Culprit.APPLICATION, culprit != Culprit.METHOD);
            tell(host, permit, reply, reply.application(), culprit == Culprit.APPLICATION);
            tell(permit.method, permit, reply, reply.method(), culprit == Culprit.METHOD || culprit == Culprit.SERVICE);
            if (culprit != Culprit.NONE) {
                for (Waiter waiter : queue.all()) {
                    if (waiter.readyAt(now) > waiter.ticket.deadline()) {
                        giveUp(waiter, now);
                    }
                }
            }
        });
    }

    private void tell(Scope scope, Permit permit, Reply reply, Announcement announced, boolean refused) {
        if (refused) {
            scope.refused(permit.serial, announced, reply.pauseNanos(), latest, settings.random());
        } else {
            scope.accepted(permit.serial, announced, reply.conclusive(), latest);
        }
    }

    /** Takes back a permit that got no reply; it is not charged if we know that nothing was sent. */
    void finish(Permit permit, boolean charged) {
        update(now -> {
            permit.finished = true;
            land(permit, now, charged, charged);
        });
    }

    /** Whether the scopes of a refused permit might have room again before the ticket's deadline. */
    boolean worthRetrying(Ticket ticket, Permit refused) {
        return compute(now -> Math.max(refused.host.readyAt(now), refused.method.readyAt(now)) <= ticket.deadline());
    }

    Map<Limit, Long> remaining(String host) {
        return compute(now -> scopes.remaining(host, now));
    }

    Map<Limit, Long> remaining(Route route) {
        return compute(now -> scopes.remaining(route, now));
    }

    private void land(Permit permit, long at, boolean chargeHost, boolean chargeMethod) {
        if (inFlight.remove(permit)) {
            permit.host.land(permit.serial, at, chargeHost);
            permit.method.land(permit.serial, at, chargeMethod);
        }
    }

    private void update(LongConsumer change) {
        lock.lock();
        try {
            change.accept(tick());
        } finally {
            serveAndUnlock();
        }
    }

    private <T> T compute(LongFunction<T> change) {
        lock.lock();
        try {
            return change.apply(tick());
        } finally {
            serveAndUnlock();
        }
    }

    private void serveAndUnlock() {
        try {
            tick();
        } finally {
            lock.unlock();
        }
    }

    private long now() {
        latest = Math.max(latest, settings.clock().getAsLong() - origin);
        return latest;
    }

    /** Does all that is due, arranges to be called when more is, and returns the time. */
    private long tick() {
        long now = now();
        expirePermits(now);
        long next = queue.serve(now, waiter -> {
            waiter.permit = issue(waiter.host, waiter.method, now);
            deliver(waiter);
        });
        Waiter urgent = queue.mostUrgent();
        while (urgent != null && urgent.ticket.deadline() <= now) {
            giveUp(urgent, now);
            urgent = queue.mostUrgent();
        }
        nextEvent = urgent == null ? NEVER : Math.min(Math.min(next, urgent.ticket.deadline()), nextExpiry());
        if (!sleepers.isEmpty()) {
            sleepers.iterator().next().signal();
        }
        setAlarm(now);
        return now;
    }

    private void expirePermits(long now) {
        while (nextExpiry() <= now || inFlight.size() > MOST_IN_FLIGHT) {
            land(inFlight.iterator().next(), Math.min(now, nextExpiry()), true, true);
        }
    }

    private long nextExpiry() {
        return inFlight.isEmpty() ? NEVER : inFlight.iterator().next().issuedAt + settings.permitTimeoutNanos();
    }

    /** An alarm that rings too early does no harm, so it is moved only forward. */
    private void setAlarm(long now) {
        long wanted = asyncWaiters > 0 ? nextEvent : NEVER;
        if (alarm != null && (wanted < alarmAt || wanted == NEVER)) {
            alarm.cancel(false);
            alarm = null;
        }
        if (alarm == null && wanted != NEVER) {
            alarmAt = wanted;
            alarm = settings.timer().schedule(wanted - now, () -> ring(wanted));
        }
    }

    private void ring(long at) {
        update(now -> {
            if (alarm != null && alarmAt == at) {
                alarm.cancel(false);
                alarm = null;
            }
        });
    }

    private void giveUp(Waiter waiter, long now) {
        queue.remove(waiter);
        waiter.failure = tooLong(waiter, now);
        deliver(waiter);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A delivery is never cancelled.
    private void deliver(Waiter waiter) {
        if (waiter.wake != null) {
            waiter.wake.signal();
            return;
        }
        asyncWaiters--;
        Permit permit = waiter.permit;
        UpstreamLimitException failure = waiter.failure;
        settings.timer().schedule(0, () -> {
            if (permit == null) {
                waiter.future.completeExceptionally(Objects.requireNonNull(failure));
            } else if (!waiter.future.complete(permit)) {
                // Cancelled while the permit was on its way.
                finish(permit, false);
            }
        });
    }

    private UpstreamLimitException tooLong(Waiter waiter, long now) {
        return refusal(waiter, "no room within maxWait (" + Duration.ofNanos(settings.maxWaitNanos()) + ")", now);
    }

    private static UpstreamLimitException refusal(Waiter waiter, String cause, long now) {
        return new UpstreamLimitException(
                "No permit for " + waiter.method.name + " on " + waiter.host.name + ": " + cause,
                waiter.readyAt(now) - now);
    }
}

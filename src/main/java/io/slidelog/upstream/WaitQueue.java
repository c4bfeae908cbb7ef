package io.slidelog.upstream;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Callers in order of arrival, but for those whose method is blocked. Each method has a lane and each host knows the
 * heads of its lanes, so a blocked host or method costs one check however many wait behind it. Not thread-safe.
 */
final class WaitQueue {
    private static final Comparator<Waiter> BY_ARRIVAL = Comparator.comparingLong(waiter -> waiter.ticket.number());

    private final Map<Scope, TreeSet<Waiter>> lanes = new HashMap<>();
    private final Map<Scope, TreeSet<Waiter>> heads = new LinkedHashMap<>();
    private final TreeSet<Waiter> byDeadline = new TreeSet<>(
            Comparator.<Waiter>comparingLong(waiter -> waiter.ticket.deadline()).thenComparing(BY_ARRIVAL));

    int size() {
        return byDeadline.size();
    }

    @Nullable
    Waiter mostUrgent() {
        return byDeadline.isEmpty() ? null : byDeadline.first();
    }

    List<Waiter> all() {
        return List.copyOf(byDeadline);
    }

    void add(Waiter waiter) {
        byDeadline.add(waiter);
        waiter.host.waiters++;
        waiter.method.waiters++;
        TreeSet<Waiter> lane = lanes.computeIfAbsent(waiter.method, method -> new TreeSet<>(BY_ARRIVAL));
        TreeSet<Waiter> front = heads.computeIfAbsent(waiter.host, host -> new TreeSet<>(BY_ARRIVAL));
        if (!lane.isEmpty()) {
            front.remove(lane.first());
        }
        lane.add(waiter);
        front.add(lane.first());
    }

    /** Returns whether the waiter was in the queue. */
    boolean remove(Waiter waiter) {
        if (waiter.decided() || !byDeadline.remove(waiter)) {
            return false;
        }
        waiter.host.waiters--;
        waiter.method.waiters--;
        TreeSet<Waiter> lane = Objects.requireNonNull(lanes.get(waiter.method));
        TreeSet<Waiter> front = Objects.requireNonNull(heads.get(waiter.host));
        lane.remove(waiter);
        front.remove(waiter);
        if (lane.isEmpty()) {
            lanes.remove(waiter.method);
        } else {
            front.add(lane.first());
        }
        if (front.isEmpty()) {
            heads.remove(waiter.host);
        }
        return true;
    }

    /**
     * Takes out each waiter for whom there is room and hands it to {@code admit}, which must charge it. Returns the next
     * time at which another might have room without any reply, or {@link Long#MAX_VALUE}.
     */
    long serve(long now, Consumer<Waiter> admit) {
        long next = Long.MAX_VALUE;
        for (TreeSet<Waiter> front : List.copyOf(heads.values())) {
            for (Waiter head = front.first(); head != null; head = front.higher(head)) {
                boolean hostHasRoom = head.host.hasRoom(now);
                if (hostHasRoom && head.method.hasRoom(now)) {
                    remove(head);
                    admit.accept(head);
                    continue;
                }
                long ready = (hostHasRoom ? head.method : head.host).readyAt(now);
                if (ready > now) {
                    next = Math.min(next, ready);
                }
                if (!hostHasRoom) {
                    break;
                }
            }
        }
        return next;
    }
}

package io.slidelog.adaptive;

import io.slidelog.internal.Arguments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Who holds a permit and who waits for one.
 *
 * <p>One lock guards everything, and each operation takes effect while it is held. A call takes it twice, for a few
 * field updates each time, which needs fewer atomic instructions than separate counters would and keeps the limit, the
 * queue and the counts consistent. No code of the user's runs under it: the clock is read before, and observers and
 * futures hear afterwards.
 *
 * <p>Completing, reaping and resetting all free a permit's place in {@link Slots}, which is what makes a second, late or
 * stale completion do nothing.
 *
 * <p>Whenever the lock is free, the queue is empty or the limit is reached. So a new call cannot pass a waiting one.
 */
final class Ledger {
    private final BackoffLock lock = new BackoffLock();
    private final Settings settings;
    private final LongSupplier clock;
    private final Callbacks callbacks;
    private final List<Account> accounts;
    private final Set<Waiter> queue = new LinkedHashSet<>();
    private final Slots slots = new Slots();

    private Learner learner;
    private volatile int limit;
    private boolean draining;
    private long generation;
    private long samples;

    private final class Held implements Permit {
        final int slot;
        final long ticket;
        final long start;
        final int inFlightAtStart;

        Held(int slot) {
            this.slot = slot;
            ticket = slots.ticket(slot);
            start = slots.start(slot);
            inFlightAtStart = slots.taken();
        }

        @Override
        public boolean complete(Outcome outcome) {
            return finish(this, Arguments.notNull("outcome", outcome));
        }
    }

    Ledger(Settings settings, Callbacks callbacks) {
        this.settings = settings;
        this.callbacks = callbacks;
        clock = settings.clock();
        accounts = IntStream.range(0, settings.partitions().size())
                .mapToObj(index -> new Account(index, settings.partitions().get(index)))
                .toList();
        learner = new Learner(settings);
        limit = learner.limit();
    }

    int limit() {
        return limit;
    }

    List<Account> accounts() {
        return accounts;
    }

    long maxWaitNanos() {
        return settings.queue().maxWaitNanos();
    }

    @Nullable
    Permit tryAcquire(Account account) {
        long now = clock.getAsLong();
        Rejection reason;
        List<Waiter> answered;
        lock.lock();
        try {
            if (slots.taken() < limit && !draining) {
                return admit(account, now);
            }
            reason = draining ? Rejection.DRAINING : Rejection.LIMIT;
            account.count(reason);
            answered = serveQueue(now);
        } finally {
            lock.unlock();
        }
        callbacks.rejected(account.name, reason);
        Waiter.handOver(answered, callbacks);
        return null;
    }

    /** Admits, rejects or queues a call. Its future is still open only if it was queued. */
    Waiter enter(Account account) {
        Waiter waiter = new Waiter(account, clock.getAsLong());
        List<Waiter> answered;
        boolean queued = false;
        lock.lock();
        try {
            answered = serveQueue(waiter.since);
            if (draining) {
                reject(waiter, Rejection.DRAINING);
            } else if (slots.taken() < limit) {
                waiter.permit = admit(account, waiter.since);
            } else if (queue.size() < settings.queue().size()) {
                queued = queue.add(waiter);
            } else {
                reject(waiter, queue.isEmpty() ? Rejection.LIMIT : Rejection.QUEUE_FULL);
            }
        } finally {
            lock.unlock();
        }
        Waiter.handOver(answered, callbacks);
        if (queued) {
            CompletableFuture<?> unused = waiter.future.whenComplete((permit, failure) -> withdraw(waiter));
        } else {
            if (waiter.rejection != null) {
                callbacks.rejected(account.name, waiter.rejection);
            }
            waiter.answer();
        }
        return waiter;
    }

    /** Rejects a waiter whose thread has waited long enough, unless it has an answer. Either way it has one after. */
    void timeOut(Waiter waiter) {
        lock.lock();
        try {
            if (!queue.remove(waiter)) {
                return;
            }
            reject(waiter, Rejection.QUEUE_TIMEOUT);
        } finally {
            lock.unlock();
        }
        callbacks.rejected(waiter.account.name, Rejection.QUEUE_TIMEOUT);
    }

    int reapExpired() {
        long now = clock.getAsLong();
        int reaped = 0;
        List<Waiter> answered;
        lock.lock();
        try {
            for (int slot = 0; slot < slots.capacity(); slot++) {
                if (slots.isTaken(slot) && now - slots.start(slot) >= settings.ttlNanos()) {
                    release(slot).reaped++;
                    reaped++;
                }
            }
            answered = serveQueue(now);
        } finally {
            lock.unlock();
        }
        Waiter.handOver(answered, callbacks);
        return reaped;
    }

    void beginDrain() {
        List<Waiter> answered;
        lock.lock();
        try {
            draining = true;
            answered = rejectQueue(Rejection.DRAINING);
        } finally {
            lock.unlock();
        }
        Waiter.handOver(answered, callbacks);
    }

    void reset() {
        int before;
        List<Waiter> answered;
        lock.lock();
        try {
            for (int slot = 0; slot < slots.capacity(); slot++) {
                if (slots.isTaken(slot)) {
                    release(slot).orphaned++;
                }
            }
            answered = rejectQueue(Rejection.RESET);
            generation++;
            draining = false;
            learner = new Learner(settings);
            before = limit;
            limit = learner.limit();
        } finally {
            lock.unlock();
        }
        callbacks.limitChanged(before, settings.limits().initial());
        Waiter.handOver(answered, callbacks);
    }

    Snapshot snapshot() {
        Map<String, Snapshot.Counts> partitions = new LinkedHashMap<>();
        lock.lock();
        try {
            accounts.forEach(account -> partitions.put(account.name, Account.sum(List.of(account))));
            return new Snapshot(
                    limit,
                    queue.size(),
                    draining,
                    generation,
                    Duration.ofNanos(learner.latencyNanos()),
                    learner.throughput(),
                    samples,
                    callbacks.observerFailures(),
                    callbacks.classifierFailures(),
                    Account.sum(accounts),
                    Collections.unmodifiableMap(partitions));
        } finally {
            lock.unlock();
        }
    }

    private boolean finish(Held held, Outcome outcome) {
        long now = clock.getAsLong();
        Account account;
        int before;
        int after;
        List<Waiter> answered;
        lock.lock();
        try {
            if (slots.ticket(held.slot) != held.ticket) {
                return false;
            }
            account = release(held.slot);
            account.count(outcome);
            if (learner.learn(outcome, held.start, now, held.inFlightAtStart)) {
                samples++;
            }
            before = limit;
            after = learner.limit();
            if (after != before) {
                limit = after;
            }
            answered = serveQueue(now);
        } finally {
            lock.unlock();
        }
        callbacks.completed(account.name, outcome, Math.max(0, now - held.start));
        callbacks.limitChanged(before, after);
        Waiter.handOver(answered, callbacks);
        return true;
    }

    private void withdraw(Waiter waiter) {
        lock.lock();
        try {
            queue.remove(waiter);
        } finally {
            lock.unlock();
        }
    }

    // The rest runs under the lock.

    private Held admit(Account account, long now) {
        account.inFlight++;
        account.admitted++;
        return new Held(slots.take(account.index, now));
    }

    private Account release(int slot) {
        Account account = accounts.get(slots.release(slot));
        account.inFlight--;
        return account;
    }

    /** Answers waiters from the front for as long as they are overdue or there is room. */
    private List<Waiter> serveQueue(long now) {
        if (queue.isEmpty()) {
            return List.of();
        }
        List<Waiter> answered = new ArrayList<>();
        for (Iterator<Waiter> waiters = queue.iterator(); waiters.hasNext(); ) {
            Waiter waiter = waiters.next();
            if (now - waiter.since >= maxWaitNanos()) {
                reject(waiter, Rejection.QUEUE_TIMEOUT);
            } else if (slots.taken() < limit) {
                waiter.permit = admit(waiter.account, now);
            } else {
                break;
            }
            waiters.remove();
            answered.add(waiter);
        }
        return answered;
    }

    private List<Waiter> rejectQueue(Rejection reason) {
        List<Waiter> answered = List.copyOf(queue);
        queue.clear();
        answered.forEach(waiter -> reject(waiter, reason));
        return answered;
    }

    private static void reject(Waiter waiter, Rejection reason) {
        waiter.rejection = reason;
        waiter.account.count(reason);
    }
}

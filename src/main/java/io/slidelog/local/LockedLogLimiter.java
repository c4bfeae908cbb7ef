package io.slidelog.local;

import io.slidelog.Decision;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The exact designs that guard a {@link StampLog} with a lock. They differ in the map and the lock alone.
 *
 * <p>A decision takes effect when it reads the clock, which it does under the log's lock. A log is retired and removed
 * under that lock too, so a caller that finds a retired log looks the key up again. Locks are taken in one order:
 * {@link #upkeep}, then a log's.
 *
 * <p>With {@code maxKeys}, keys come and go only under {@code upkeep}, so the count is exact. A full limiter lists its
 * keys by expiry once and takes room from the front. A listed key that has been charged since expires after every one
 * that has not, and is just struck off; so the list runs out, and is made again, only after as many calls as it had keys.
 *
 * <p>Hash tables never shrink, so a nearly empty one is replaced by a copy. A log inserted meanwhile may miss the copy.
 * It is therefore charged for the first time only after a check that its map is still the current one.
 *
 * @param <L> the log, with its lock if it needs one
 */
abstract class LockedLogLimiter<L extends StampLog> extends MapLimiter<L> {
    private record Listed(Long key, long newest) {}

    private final LogPolicy policy;
    private final Supplier<Map<Long, L>> newMap;
    private volatile Map<Long, L> logs;
    private volatile boolean copying;
    private Queue<Listed> byExpiry = new ArrayDeque<>();

    LockedLogLimiter(Settings settings, Lock upkeep, Supplier<Map<Long, L>> newMap) {
        super(settings, upkeep);
        this.newMap = newMap;
        policy = new LogPolicy(settings);
        logs = newMap.get();
    }

    abstract L newLog();

    /** Calls {@link #applyTo} under the log's lock, which may be shared for a peek. */
    abstract @Nullable Decision lockAndApply(Map<Long, L> map, L log, int permits, boolean detailed);

    /** Runs {@code action} under the log's lock; {@link #upkeep} is held already. */
    abstract <T> T withLock(L log, Supplier<T> action);

    @Override
    final Map<Long, L> entries() {
        return logs;
    }

    @Override
    Decision apply(long key, int permits, boolean detailed) {
        Long boxed = key;
        while (true) {
            Map<Long, L> map = logs;
            L log = map.get(boxed);
            if (log == null) {
                if (capacity.bounded) {
                    return applyBounded(boxed, permits, detailed);
                }
                if (!policy.canCharge(permits)) {
                    readClock();
                    return policy.explainNew(permits);
                }
                L created = newLog();
                L raced = map.putIfAbsent(boxed, created);
                log = raced == null ? created : raced;
            }
            Decision decision = lockAndApply(map, log, permits, detailed);
            if (decision != null) {
                return decision;
            }
            if (copying) {
                awaitCopy();
            }
        }
    }

    @SuppressWarnings("LockNotBeforeTry") // The lock is taken only to sleep until the copier lets go of it.
    private void awaitCopy() {
        upkeep.lock();
        upkeep.unlock();
    }

    /** Decides under the log's lock. Null if the log was evicted or reset, or may have missed a copy of its map. */
    @SuppressWarnings("ReferenceEquality") // The very same map, not an equal one.
    final @Nullable Decision applyTo(Map<Long, L> map, L log, int permits, boolean detailed) {
        if (log.retired || (log.isEmpty() && (copying || map != logs))) {
            return null;
        }
        long raw = readClock();
        long now = log.isEmpty() ? floored(raw) : later(raw, log.newest());
        long wait = policy.waitNanos(log, permits, now);
        boolean charged = wait == 0 && policy.canCharge(permits);
        Decision decision = charged ? YES : NO;
        if (detailed) {
            decision = policy.explain(log, permits, now, wait == 0 ? 0 : wait + now - raw);
        }
        if (charged) {
            policy.charge(log, permits, now);
        }
        return decision;
    }

    private Decision applyBounded(Long key, int permits, boolean detailed) {
        upkeep.lock();
        try {
            if (!logs.containsKey(key)) {
                if (capacity.isFull()) {
                    long now = readClock();
                    long roomAt = makeRoom(now);
                    if (capacity.isFull()) {
                        return capacity.overflow(permits, policy.explainNew(permits), now, roomAt);
                    }
                }
                if (!policy.canCharge(permits)) {
                    return policy.explainNew(permits);
                }
                capacity.adjust(1);
                logs.put(key, newLog());
            }
            return apply(key, permits, detailed);
        } finally {
            upkeep.unlock();
        }
    }

    /** Evicts the key that expires first if it has, and returns its expiry. */
    private long makeRoom(long now) {
        while (true) {
            Listed first = byExpiry.peek();
            if (first == null) {
                listByExpiry(now);
                continue;
            }
            L log = logs.get(first.key());
            if (log != null) {
                evictIfExpired(first.key(), log, now);
                if (!capacity.isFull() || withLock(log, log::newest) == first.newest()) {
                    return first.newest() + lifeNanos;
                }
            }
            byExpiry.remove();
        }
    }

    private void listByExpiry(long now) {
        List<Listed> all = new ArrayList<>(logs.size());
        logs.forEach((key, log) -> all.add(new Listed(key, withLock(log, log::newest))));
        all.sort(Comparator.comparingLong(listed -> listed.newest() - now));
        byExpiry = new ArrayDeque<>(all);
    }

    @Override
    final void evictIfExpired(Long key, L log, long now) {
        withLock(log, () -> {
            if (log.retired || (!log.isEmpty() && now - log.newest() < lifeNanos)) {
                return false;
            }
            if (!log.isEmpty()) {
                raiseFloor(log.newest() + lifeNanos);
            }
            return retire(key, log);
        });
    }

    @Override
    public final void reset(long key) {
        upkeep.lock();
        try {
            L log = logs.get(key);
            if (log != null) {
                withLock(log, () -> retire(key, log));
            }
        } finally {
            upkeep.unlock();
        }
    }

    private boolean retire(Long key, L log) {
        log.retired = true;
        capacity.adjust(-1);
        return logs.remove(key, log);
    }

    @Override
    final void shrink() {
        byExpiry = new ArrayDeque<>();
        copying = true;
        try {
            Map<Long, L> copy = newMap.get();
            copy.putAll(logs);
            logs = copy;
        } finally {
            copying = false;
        }
    }
}

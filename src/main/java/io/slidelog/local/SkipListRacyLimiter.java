package io.slidelog.local;

import io.slidelog.Decision;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * {@link Design#SKIP_LIST_RACY}: get the log, copy it, charge the copy, put it back. Each step is thread-safe and the
 * whole is not: two callers that get the same log are both allowed, and one's admission is lost. On one thread it is
 * exact. It is the control that every concurrency check must catch, so do not mend it.
 */
final class SkipListRacyLimiter extends MapLimiter<StampLog> {
    private static final StampLog UNUSED = new StampLog();

    private final Map<Long, StampLog> logs = new ConcurrentSkipListMap<>();
    private final LogPolicy policy;

    SkipListRacyLimiter(Settings settings) {
        super(settings, new ReentrantLock());
        require(!capacity.bounded, Design.SKIP_LIST_RACY, "maxKeys: it cannot tell a new key from a lost update");
        policy = new LogPolicy(settings);
    }

    @Override
    Decision apply(long key, int permits, boolean detailed) {
        Long boxed = key;
        StampLog log = logs.getOrDefault(boxed, UNUSED);
        long raw = readClock();
        long now = log.isEmpty() ? floored(raw) : later(raw, log.newest());
        long wait = policy.waitNanos(log, permits, now);
        boolean charged = wait == 0 && policy.canCharge(permits);
        if (charged) {
            StampLog copy = log.copy();
            policy.charge(copy, permits, now);
            logs.put(boxed, copy);
        }
        if (detailed) {
            return policy.explain(log, permits, now, wait == 0 ? 0 : wait + now - raw);
        }
        return charged ? YES : NO;
    }

    @Override
    Map<Long, StampLog> entries() {
        return logs;
    }

    @Override
    void evictIfExpired(Long key, StampLog log, long now) {
        if (now - log.newest() >= lifeNanos) {
            raiseFloor(log.newest() + lifeNanos);
            logs.remove(key, log);
        }
    }

    @Override
    public void reset(long key) {
        logs.remove(key);
    }
}

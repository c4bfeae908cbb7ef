package io.slidelog.local;

import io.slidelog.Decision;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@link Design#HASH_LOCKED}: each log's own monitor is its lock, which costs no memory until it is contended. */
final class HashLockedLimiter extends LockedLogLimiter<StampLog> {
    HashLockedLimiter(Settings settings) {
        super(settings, new ReentrantLock(), ConcurrentHashMap::new);
    }

    @Override
    StampLog newLog() {
        return new StampLog();
    }

    @Override
    @Nullable
    Decision lockAndApply(Map<Long, StampLog> map, StampLog log, int permits, boolean detailed) {
        synchronized (log) {
            return applyTo(map, log, permits, detailed);
        }
    }

    @Override
    <T> T withLock(StampLog log, Supplier<T> action) {
        synchronized (log) {
            return action.get();
        }
    }
}

package io.slidelog.local;

import io.slidelog.Decision;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@link Design#SKIP_LIST_LOCKED}: the lock is a StampedLock, the smallest read-write lock in the JDK. */
final class SkipListLockedLimiter extends LockedLogLimiter<SkipListLockedLimiter.GuardedLog> {
    static final class GuardedLog extends StampLog {
        private final StampedLock lock = new StampedLock();
    }

    SkipListLockedLimiter(Settings settings) {
        super(settings, new ReentrantLock(), ConcurrentSkipListMap::new);
    }

    @Override
    GuardedLog newLog() {
        return new GuardedLog();
    }

    @Override
    @Nullable
    Decision lockAndApply(Map<Long, GuardedLog> map, GuardedLog log, int permits, boolean detailed) {
        long held = permits == PEEK ? log.lock.readLock() : log.lock.writeLock();
        try {
            return applyTo(map, log, permits, detailed);
        } finally {
            log.lock.unlock(held);
        }
    }

    @Override
    <T> T withLock(GuardedLog log, Supplier<T> action) {
        long held = log.lock.writeLock();
        try {
            return action.get();
        } finally {
            log.lock.unlockWrite(held);
        }
    }
}

package io.slidelog.local;

import io.slidelog.Decision;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** {@link Design#GLOBAL_LOCK}: the write lock guards the map and every log, and is the upkeep lock as well. */
final class GlobalLockLimiter extends LockedLogLimiter<StampLog> {
    private final Lock peekLock;

    GlobalLockLimiter(Settings settings) {
        this(settings, new ReentrantReadWriteLock());
    }

    private GlobalLockLimiter(Settings settings, ReentrantReadWriteLock lock) {
        super(settings, lock.writeLock(), HashMap::new);
        // Under maxKeys a peek may have to evict, to learn whether there is room.
        peekLock = capacity.bounded ? lock.writeLock() : lock.readLock();
    }

    @Override
    Decision apply(long key, int permits, boolean detailed) {
        Lock lock = permits == PEEK ? peekLock : upkeep;
        lock.lock();
        try {
            return super.apply(key, permits, detailed);
        } finally {
            lock.unlock();
        }
    }

    @Override
    StampLog newLog() {
        return new StampLog();
    }

    @Override
    @Nullable
    Decision lockAndApply(Map<Long, StampLog> map, StampLog log, int permits, boolean detailed) {
        return applyTo(map, log, permits, detailed);
    }

    @Override
    <T> T withLock(StampLog log, Supplier<T> action) {
        return action.get();
    }

    /** A HashMap's own iterator does not survive a change, so a pass starts by listing the entries. */
    @Override
    Iterator<Map.Entry<Long, StampLog>> cursor() {
        return new ArrayList<>(entries().entrySet()).iterator();
    }
}

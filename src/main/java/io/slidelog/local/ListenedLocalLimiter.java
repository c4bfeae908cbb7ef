package io.slidelog.local;

import io.slidelog.RefusalListener;
import io.slidelog.internal.ListenedLimiter;
import java.util.List;

/** A local limiter that has listeners for its refusals. */
final class ListenedLocalLimiter extends ListenedLimiter implements LocalLimiter {
    private final LocalLimiter local;

    ListenedLocalLimiter(LocalLimiter local, List<RefusalListener> listeners) {
        super(local, listeners);
        this.local = local;
    }

    @Override
    public int tryAcquireAll(long[] keys, boolean[] allowed) {
        int count = local.tryAcquireAll(keys, allowed);
        for (int i = 0; i < keys.length; i++) {
            answered(keys[i], allowed[i]);
        }
        return count;
    }

    @Override
    public long trackedKeys() {
        return local.trackedKeys();
    }

    @Override
    public long overflowCount() {
        return local.overflowCount();
    }

    @Override
    public void evictExpired() {
        local.evictExpired();
    }
}

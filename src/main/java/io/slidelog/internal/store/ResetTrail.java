package io.slidelog.internal.store;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The keys that have been reset, in order, for holds that outlive their key's state.
 *
 * <p>The list links from older to newer, and the limiter keeps only the newest entry. An unsettled hold keeps the entry
 * that was newest when it was taken, so the collector frees exactly the part that no hold can ask about.
 */
final class ResetTrail {
    /** One reset, and a place in the trail. */
    static final class Mark {
        private final long key;
        private final AtomicReference<@Nullable Mark> next = new AtomicReference<>();

        private Mark(long key) {
            this.key = key;
        }

        boolean isBeforeResetOf(long wanted) {
            for (Mark later = next.get(); later != null; later = later.next.get()) {
                if (later.key == wanted) {
                    return true;
                }
            }
            return false;
        }
    }

    /** The newest entry, or one that a race has left a little behind. */
    private volatile Mark recent = new Mark(0);

    Mark mark() {
        Mark newest = recent;
        for (Mark next = newest.next.get(); next != null; next = newest.next.get()) {
            newest = next;
        }
        return newest;
    }

    void add(long key) {
        Mark added = new Mark(key);
        while (!mark().next.compareAndSet(null, added)) {
            // Another reset was added first.
        }
        recent = added;
    }
}

package io.slidelog.local;

import io.slidelog.Decision;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What the designs with one map entry per key share: the clock's floor, and eviction as part of normal calls.
 *
 * <p>A pass over the map starts at most once per longest window, and each call moves it on by a few entries if nobody
 * else is doing so. Between passes a call pays two volatile reads for it. Every entry that a pass meets was either
 * charged within a window or goes, so the cost per admission is constant.
 *
 * <p>An evicted key is only like a new one from its expiry on. So eviction first raises a floor to that instant, and a
 * key's first admission is stamped no earlier, however far the clock has stepped back.
 *
 * @param <E> one key's state
 */
abstract class MapLimiter<E> extends AbstractLimiter {
    /** The answers to {@link #tryAcquire(long)}, which has no use for details. */
    static final Decision YES = Decision.allow(0, null);

    static final Decision NO = Decision.never(0, null);

    private static final int ENTRIES_PER_CALL = 32;

    /** Held to evict. A decision on a tracked key never waits for it, unless a design makes it its one lock. */
    final Lock upkeep;

    /** The longest window. */
    final long lifeNanos;

    private final LongSupplier clock;
    private volatile long floor;
    private volatile boolean hasFloor;
    private volatile long passStartedAt;
    private volatile boolean passWanted;
    private @Nullable Iterator<Map.Entry<Long, E>> pass;
    private int peakKeys;

    MapLimiter(Settings settings, Lock upkeep) {
        super(settings);
        this.upkeep = upkeep;
        clock = settings.clock();
        lifeNanos = settings.longestFirst().get(0).window().toNanos();
    }

    /** Decides, and answers with {@link #YES} or {@link #NO} if it likes unless {@code detailed}. */
    abstract Decision apply(long key, int permits, boolean detailed);

    abstract Map<Long, E> entries();

    /** Removes the entry if it has expired, after {@link #raiseFloor}. Called under {@link #upkeep}. */
    abstract void evictIfExpired(Long key, E entry, long now);

    /** An iterator that survives changes to the map. */
    Iterator<Map.Entry<Long, E>> cursor() {
        return entries().entrySet().iterator();
    }

    /** Lets go of memory that only a far larger map needed. Called under {@link #upkeep}. */
    void shrink() {}

    @Override
    public final boolean tryAcquire(long key) {
        Decision decision = apply(key, 1, false);
        tidy();
        return decision.allowed();
    }

    @Override
    final Decision judge(long key, int permits) {
        Decision decision = apply(key, permits, true);
        tidy();
        return decision;
    }

    /** Reads the clock, and notes whether a pass is due. */
    final long readClock() {
        long now = clock.getAsLong();
        long since = now - passStartedAt;
        if ((since >= lifeNanos || since <= -lifeNanos) && !passWanted) {
            passWanted = true;
        }
        return now;
    }

    /** The later of two instants on a clock that may wrap. */
    static long later(long a, long b) {
        return a - b < 0 ? b : a;
    }

    /** The time for a key with no history. Call it after finding that the key has none. */
    final long floored(long now) {
        return hasFloor ? later(now, floor) : now;
    }

    final void raiseFloor(long expiry) {
        floor = floored(expiry);
        hasFloor = true;
    }

    /** Moves the pass on, if one is due and nobody else is at it. */
    final void tidy() {
        if (passWanted && upkeep.tryLock()) {
            try {
                sweep(ENTRIES_PER_CALL);
            } finally {
                upkeep.unlock();
            }
        }
    }

    @Override
    public final void evictExpired() {
        upkeep.lock();
        try {
            pass = null;
            sweep(Long.MAX_VALUE);
        } finally {
            upkeep.unlock();
        }
    }

    private void sweep(long most) {
        long now = clock.getAsLong();
        Iterator<Map.Entry<Long, E>> rest = pass;
        if (rest == null) {
            passStartedAt = now;
            peakKeys = Math.max(peakKeys, entries().size());
            rest = cursor();
        }
        for (long i = 0; i < most && rest.hasNext(); i++) {
            Map.Entry<Long, E> next = rest.next();
            evictIfExpired(next.getKey(), next.getValue(), now);
        }
        pass = rest.hasNext() ? rest : null;
        passWanted = pass != null;
        if (pass == null && entries().size() + 64L < peakKeys / 4) {
            peakKeys = 0;
            shrink();
        }
    }

    @Override
    public final long trackedKeys() {
        upkeep.lock();
        try {
            return entries().size();
        } finally {
            upkeep.unlock();
        }
    }

    /** For a constructor: rejects a setting that the design cannot honour. */
    static void require(boolean honoured, Design design, String what) {
        if (!honoured) {
            throw new IllegalArgumentException("design " + design.id() + " cannot honour " + what);
        }
    }
}

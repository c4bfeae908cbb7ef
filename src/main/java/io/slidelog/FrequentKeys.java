package io.slidelog;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the keys that come most often, in bounded memory. This is the Space-Saving algorithm, with its evictions done
 * in batches.
 *
 * <p>Every key gets a counter until the map is full, and then the rarer half is dropped. A key that comes after that
 * may have been here before, so its counter also notes the most that it can have missed: the highest count dropped so
 * far. Keys are dropped by their count plus what they may have missed, which lets a newcomer overtake keys that have gone
 * quiet. Only the count itself is reported. What a key has missed is at most the total divided by {@link #KEPT}.
 *
 * <p>A key that has a counter costs one lookup and one atomic addition. One thread at a time drops keys, and the others do
 * not wait for it: while the map is full, they leave a new key uncounted.
 */
final class FrequentKeys {
    private static final int KEPT = 256;
    private static final int FULL = 2 * KEPT;

    private record Counter(AtomicLong seen, long missed) {
        long atMost() {
            return seen.get() + missed;
        }
    }

    private final Map<Object, Counter> counters = new ConcurrentHashMap<>();
    private final AtomicBoolean dropping = new AtomicBoolean();
    private volatile long highestDropped;

    void add(Object key) {
        Counter counter = counters.get(key);
        if (counter == null) {
            if (counters.size() >= FULL && !makeRoom()) {
                return;
            }
            counter = counters.putIfAbsent(key, new Counter(new AtomicLong(1), highestDropped));
        }
        if (counter != null) {
            counter.seen().incrementAndGet();
        }
    }

    void addCountsTo(Map<Object, Long> totals) {
        counters.forEach((key, counter) -> totals.merge(key, counter.seen().get(), Long::sum));
    }

    /** Returns false if another thread is at it. */
    private boolean makeRoom() {
        if (dropping.get() || !dropping.compareAndSet(false, true)) {
            return false;
        }
        try {
            long[] counts = counters.values().stream()
                    .mapToLong(Counter::atMost)
                    .sorted()
                    .toArray();
            // Another thread may have made room since this one found the map full.
            if (counts.length >= FULL) {
                long bar = counts[counts.length - KEPT - 1];
                highestDropped = Math.max(highestDropped, bar);
                counters.values().removeIf(counter -> counter.atMost() <= bar);
            }
            return true;
        } finally {
            dropping.set(false);
        }
    }
}

package io.slidelog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A counter per key and limit that covers [start, start + window), opened by an allowed request. */
public final class ReferenceFixedWindow extends Reference {
    private record Counter(long start, long count) {}

    private final Map<Long, Map<Limit, Counter>> counters = new HashMap<>();

    public ReferenceFixedWindow(List<Limit> limits) {
        super(limits);
    }

    private Counter current(long key, Limit limit, long now) {
        Counter counter = counters.getOrDefault(key, Map.of()).get(limit);
        return counter != null && now - counter.start() < limit.window().toNanos() ? counter : new Counter(now, 0);
    }

    @Override
    long available(long key, Limit limit, long now) {
        return limit.permits() - current(key, limit, now).count();
    }

    @Override
    void charge(long key, List<Limit> limits, int permits, long now) {
        Map<Limit, Counter> charged = new HashMap<>();
        for (Limit limit : limits) {
            Counter counter = current(key, limit, now);
            charged.put(limit, new Counter(counter.start(), counter.count() + permits));
        }
        counters.put(key, charged);
    }

    @Override
    public void reset(long key) {
        counters.remove(key);
    }
}

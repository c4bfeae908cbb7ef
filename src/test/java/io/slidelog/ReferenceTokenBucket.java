package io.slidelog;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The textbook bucket: a level that starts full and rises with time, in units of 1 / window of a permit. */
public final class ReferenceTokenBucket extends Reference {
    private record Level(long at, BigInteger units) {}

    private final Map<Long, Map<Limit, Level>> levels = new HashMap<>();
    private final long burst;

    public ReferenceTokenBucket(List<Limit> limits) {
        this(limits, 0);
    }

    /** A {@code burst} of zero stands for each limit itself. */
    public ReferenceTokenBucket(List<Limit> limits, long burst) {
        super(limits);
        this.burst = burst;
    }

    @Override
    long most(Limit limit) {
        return burst == 0 ? limit.permits() : burst;
    }

    private static BigInteger units(Limit limit, long permits) {
        return BigInteger.valueOf(limit.window().toNanos()).multiply(BigInteger.valueOf(permits));
    }

    private BigInteger level(long key, Limit limit, long now) {
        BigInteger full = units(limit, most(limit));
        Level last = levels.getOrDefault(key, Map.of()).getOrDefault(limit, new Level(now, full));
        BigInteger refill = BigInteger.valueOf(now - last.at()).multiply(BigInteger.valueOf(limit.permits()));
        return last.units().add(refill).min(full);
    }

    @Override
    long available(long key, Limit limit, long now) {
        return level(key, limit, now).divide(units(limit, 1)).longValueExact();
    }

    @Override
    void charge(long key, List<Limit> limits, int permits, long now) {
        Map<Limit, Level> charged = new HashMap<>();
        for (Limit limit : limits) {
            charged.put(limit, new Level(now, level(key, limit, now).subtract(units(limit, permits))));
        }
        levels.put(key, charged);
    }

    @Override
    public void reset(long key) {
        levels.remove(key);
    }
}

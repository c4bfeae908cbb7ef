package io.slidelog;

import java.util.List;

/** A log in which every charge counts from the last nanosecond of its slice. Slices begin at {@code origin}. */
public final class ReferenceSlidingCounter extends ReferenceLog {
    private final long origin;

    public ReferenceSlidingCounter(List<Limit> limits, long origin) {
        super(limits);
        this.origin = origin;
    }

    @Override
    long countsFrom(long at, Limit limit) {
        long slice = (limit.window().toNanos() + 5) / 6;
        return origin + (Math.floorDiv(at - origin, slice) + 1) * slice - 1;
    }
}

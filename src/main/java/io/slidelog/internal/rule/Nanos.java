package io.slidelog.internal.rule;

/** Order among the readings of a clock that may wrap. */
public final class Nanos {
    private Nanos() {}

    /** The later of two instants. */
    public static long later(long a, long b) {
        return a - b < 0 ? b : a;
    }
}

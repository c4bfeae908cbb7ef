package io.slidelog.local;

/** Order among the readings of a clock that may wrap. */
final class Nanos {
    private Nanos() {}

    static long later(long a, long b) {
        return a - b < 0 ? b : a;
    }
}

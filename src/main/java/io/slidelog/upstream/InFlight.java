package io.slidelog.upstream;

import java.util.HashMap;
import java.util.Map;

/** The requests of one scope that have a permit and no reply yet, and what they say they cost. Not thread-safe. */
final class InFlight {
    private record Stated(int requests, long amount) {
        static final Stated NONE = new Stated(0, 0);
    }

    private final Map<String, Stated> byUnit = new HashMap<>();
    private int count;

    int count() {
        return count;
    }

    /** What they cost together, if each that names no cost in this unit costs {@code typical}. */
    double cost(String unit, double typical) {
        Stated stated = byUnit.getOrDefault(unit, Stated.NONE);
        return stated.amount + (count - stated.requests) * typical;
    }

    void add(Map<String, Long> cost) {
        change(cost, 1);
    }

    void remove(Map<String, Long> cost) {
        change(cost, -1);
    }

    private void change(Map<String, Long> cost, int sign) {
        count += sign;
        cost.forEach((unit, amount) -> byUnit.merge(
                unit,
                new Stated(sign, sign * amount),
                (a, b) -> a.requests + b.requests == 0
                        ? null
                        : new Stated(a.requests + b.requests, a.amount + b.amount)));
    }
}

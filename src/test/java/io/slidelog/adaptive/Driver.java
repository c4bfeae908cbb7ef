package io.slidelog.adaptive;

import io.slidelog.FakeClock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;

/** A limiter on a fake clock that is about to wrap, driven in rounds: take permits, let time pass, complete them. */
final class Driver {
    static final long MS = 1_000_000;

    final FakeClock clock = new FakeClock(Long.MAX_VALUE - 500 * MS);
    final AdaptiveLimiter limiter;
    /** The limit after each round. */
    final List<Integer> limits = new ArrayList<>();

    Driver(AdaptiveLimiter.Builder builder) {
        limiter = builder.clock(clock).build();
    }

    List<Permit> take(int most) {
        List<Permit> permits = new ArrayList<>();
        while (permits.size() < most && limiter.tryAcquire().map(permits::add).isPresent()) {}
        return permits;
    }

    void rounds(int rounds, int callers, IntToLongFunction nanosByInFlight, Outcome outcome) {
        for (int i = 0; i < rounds; i++) {
            List<Permit> permits = take(callers);
            clock.advance(nanosByInFlight.applyAsLong(permits.size()));
            permits.forEach(permit -> permit.complete(outcome));
            limits.add(limiter.limit());
        }
    }

    void saturate(int rounds, long nanos, Outcome outcome) {
        rounds(rounds, Integer.MAX_VALUE, inFlight -> nanos, outcome);
    }

    /** Saturates a dependency whose latency grows in proportion beyond its capacity; returns the late mean limit. */
    double saturateDependency(int rounds, int capacity, long nanos) {
        rounds(rounds, Integer.MAX_VALUE, inFlight -> nanos * Math.max(capacity, inFlight) / capacity, Outcome.SUCCESS);
        return limits.subList(limits.size() - rounds / 2, limits.size()).stream()
                .mapToInt(limit -> limit)
                .average()
                .orElseThrow();
    }
}

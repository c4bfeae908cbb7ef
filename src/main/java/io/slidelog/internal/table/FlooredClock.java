package io.slidelog.internal.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The user's clock, with a floor under it in case it steps back. No decision is made at a time below the floor.
 *
 * <p>Whoever forgets an expired charge first raises the floor to that very time, so no step back can undo it. Ordinary
 * calls raise it only once it lags by a millisecond or so, because all threads share it and a write on every call would
 * make them contend. Every clock is treated alike, the system's too.
 */
final class FlooredClock {
    private static final VarHandle FIRST = Handles.of(MethodHandles.lookup(), "first", Long.class);
    private static final VarHandle RISE = Handles.of(MethodHandles.lookup(), "rise", long.class);

    /** No call that has been answered was made later than this long after the floor. */
    final long lagNanos;

    private final LongSupplier clock;
    private volatile @Nullable Long first;
    private volatile long origin;

    /** The floor, from the origin. */
    private volatile long rise;

    FlooredClock(LongSupplier clock, long lagNanos) {
        this.clock = clock;
        this.lagNanos = lagNanos;
    }

    /** Puts the floor at the clock's first reading, so that the first call, and not the builder, starts the time. */
    void start() {
        if (first == null) {
            FIRST.compareAndSet(this, (Long) null, Long.valueOf(read()));
        }
        origin = Objects.requireNonNull(first);
    }

    /** The first reading. */
    long origin() {
        return origin;
    }

    long read() {
        return clock.getAsLong();
    }

    long floor() {
        return origin + rise;
    }

    /** The time of a decision for which the clock read {@code reading}. */
    long timeAt(long reading) {
        long ahead = reading - floor();
        return ahead >= 0 && ahead <= lagNanos ? reading : raiseTo(reading);
    }

    /** Raises the floor to {@code time} unless it is higher, and returns the floor. */
    long raiseTo(long time) {
        long wanted = time - origin;
        // Repeats only when another thread has raised the floor.
        for (long current = rise; ; current = rise) {
            if (wanted - current <= 0) {
                return origin + current;
            }
            if (RISE.compareAndSet(this, current, wanted)) {
                return time;
            }
        }
    }

    /** The time now, for a thread that is about to forget what has expired by then. */
    long readAndRaise() {
        return raiseTo(read());
    }
}

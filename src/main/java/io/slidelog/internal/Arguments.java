package io.slidelog.internal;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Argument checks that name the argument and its range. */
public final class Arguments {
    private Arguments() {}

    /** Returns {@code value} unless it is null. */
    public static <T> T notNull(String name, @Nullable T value) {
        if (value == null) {
            throw new IllegalArgumentException(name + " must not be null");
        }
        return value;
    }

    /** Returns {@code value} if it is from {@code min} to {@code max}. */
    public static long inRange(String name, long value, long min, long max) {
        if (value < min || value > max) {
            throw new IllegalArgumentException(name + " must be from " + min + " to " + max + ", but was " + value);
        }
        return value;
    }

    /** Returns {@code permits} if there is at least one. */
    public static int permits(int permits) {
        return (int) inRange("permits", permits, 1, Integer.MAX_VALUE);
    }

    /** Returns a duration of more than zero in nanoseconds, or {@link Long#MAX_VALUE} if it is longer than that. */
    public static long positiveNanos(String name, Duration value) {
        if (notNull(name, value).isNegative() || value.isZero()) {
            throw new IllegalArgumentException(name + " must be more than zero, but was " + value);
        }
        return TimeUnit.NANOSECONDS.convert(value);
    }

    /** For builders: returns {@code value} if it is not null and the setting, now {@code current}, is still unset. */
    public static <T> T once(String name, @Nullable Object current, @Nullable T value) {
        if (current != null) {
            throw new IllegalArgumentException(name + " may be set once, and was already set to " + current);
        }
        return notNull(name, value);
    }
}

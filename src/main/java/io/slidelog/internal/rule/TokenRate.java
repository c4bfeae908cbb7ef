package io.slidelog.internal.rule;

import io.slidelog.Limit;
import io.slidelog.internal.Arguments;
import java.math.BigInteger;

/**
 * The arithmetic of a token bucket, apart from where its state is kept.
 *
 * <p>A bucket's whole state is the instant at which it is full again. Taking n permits moves that instant n × window /
 * limit later, and is allowed while it stays within one burst of now. The instant is a whole number of nanoseconds and a
 * fraction over {@link #ticksPerNano()}, so nothing is ever rounded, and idle time is compared but never multiplied.
 *
 * <p>The caller must not pass a {@code now} earlier than one it has charged at.
 */
public final class TokenRate {
    /** The longest that refilling a whole burst may take: about 18 years. */
    private static final long MAX_REFILL_NANOS = 1L << 59;

    /** The instant {@code nanos + ticks / ticksPerNano} at which a bucket is full. */
    public record FullAt(long nanos, long ticks) {
        /** The first clock reading at which the bucket is full. */
        public long ceiling() {
            return ticks > 0 ? nanos + 1 : nanos;
        }
    }

    private final long burst;
    private final long ticksPerNano;
    private final long ticksPerPermit;

    /** A bucket that refills at {@code limit} and holds {@code burst} permits. */
    public TokenRate(Limit limit, long burst) {
        long windowNanos = limit.window().toNanos();
        long common = BigInteger.valueOf(windowNanos)
                .gcd(BigInteger.valueOf(limit.permits()))
                .longValue();
        ticksPerNano = limit.permits() / common;
        ticksPerPermit = windowNanos / common;
        long most = Math.min(Integer.MAX_VALUE, MAX_REFILL_NANOS / (ticksPerPermit / ticksPerNano + 1));
        this.burst = Arguments.inRange("burst", burst, 1, most);
    }

    /** The permits in a full bucket. */
    public long burst() {
        return burst;
    }

    /** A tick is the largest unit in which both a nanosecond and one permit's refill are whole. */
    public long ticksPerNano() {
        return ticksPerNano;
    }

    /** The ticks in which one permit comes back. */
    public long ticksPerPermit() {
        return ticksPerPermit;
    }

    /** The nanoseconds in which {@code permits}, at most a burst, come back; rounded up. */
    public long refillNanos(long permits) {
        return shift(new FullAt(0, 0), permits).ceiling();
    }

    /** Takes {@code permits}, at most a burst, whether or not they are there: a reservation runs into debt. */
    public FullAt charge(FullAt state, long now, long permits) {
        return shift(state.nanos() - now < 0 ? new FullAt(now, 0) : state, permits);
    }

    /** Moves the instant later by the refill of {@code permits}, or earlier if they are negative. */
    public FullAt shift(FullAt state, long permits) {
        long ticks = state.ticks() + permits * (ticksPerPermit % ticksPerNano);
        long nanos = state.nanos() + permits * (ticksPerPermit / ticksPerNano) + Math.floorDiv(ticks, ticksPerNano);
        return new FullAt(nanos, Math.floorMod(ticks, ticksPerNano));
    }

    /** The nanoseconds until {@code permits}, at most a burst, are there; zero if they are now. */
    public long waitNanos(FullAt state, long now, long permits) {
        if (state.nanos() - now < 0) {
            return 0;
        }
        return Math.max(0, shift(state, permits - burst).ceiling() - now);
    }

    /** The whole permits that are there now. */
    public long available(FullAt state, long now) {
        long debtNanos = state.nanos() - now;
        if (debtNanos < 0) {
            return burst;
        }
        long roundUp = state.ticks() + ticksPerPermit - 1;
        long owed = debtNanos <= (Long.MAX_VALUE - roundUp) / ticksPerNano
                ? (debtNanos * ticksPerNano + roundUp) / ticksPerPermit
                : BigInteger.valueOf(debtNanos)
                        .multiply(BigInteger.valueOf(ticksPerNano))
                        .add(BigInteger.valueOf(roundUp))
                        .divide(BigInteger.valueOf(ticksPerPermit))
                        .min(BigInteger.valueOf(burst))
                        .longValue();
        return Math.max(0, burst - owed);
    }
}

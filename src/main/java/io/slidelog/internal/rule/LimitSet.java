package io.slidelog.internal.rule;

import io.slidelog.Decision;
import io.slidelog.Limit;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;

/**
 * The limits of one plan, as they stand between two changes. Windows are numbered from the longest, so that a search
 * for the fewest permits left breaks ties as {@link Decision#limit} says.
 */
public final class LimitSet {
    /** The limits as the user gave them. A plan with none allows nothing. */
    public final List<Limit> given;

    /** The most permits that one request can ever get. */
    public final long mostPermits;

    /** How long the limiter remembers a charge. All its plans share this. */
    public final Retention retention;

    /**
     * Whether one call may take permits while another is told that none is left. That takes a second plan, a change of
     * limits or an overrun.
     */
    public final boolean uneven;

    private final Limit[] limits;
    private final long[] permits;
    private final long[] nanos;
    private final long burst;

    /** A {@code burst} of zero stands for the smallest limit. */
    public LimitSet(List<Limit> given, long burst, Retention retention, boolean uneven) {
        this.given = given;
        this.burst = burst;
        this.retention = retention;
        this.uneven = uneven;
        // Of two limits on one window, only the smaller can ever refuse.
        TreeMap<Duration, Limit> byWindow = new TreeMap<>(Comparator.reverseOrder());
        given.forEach(limit -> byWindow.merge(limit.window(), limit, (a, b) -> a.permits() <= b.permits() ? a : b));
        limits = byWindow.values().toArray(Limit[]::new);
        permits = byWindow.values().stream().mapToLong(Limit::permits).toArray();
        nanos = byWindow.keySet().stream().mapToLong(Duration::toNanos).toArray();
        mostPermits = burst > 0
                ? burst
                : given.stream().mapToLong(Limit::permits).min().orElse(0);
    }

    /** The set that follows this one after a change to the limiter. */
    public LimitSet changed(List<Limit> given, Retention retention) {
        return new LimitSet(given, burst, retention, true);
    }

    /** The number of windows. */
    public int count() {
        return nanos.length;
    }

    /** One window's limit. */
    public Limit limit(int window) {
        return limits[window];
    }

    /** One window's permits. */
    public long permits(int window) {
        return permits[window];
    }

    /** One window's length. */
    public long nanos(int window) {
        return nanos[window];
    }

    /** The latest time whose charges no longer count in the window that ends at {@code now}. */
    public long startOf(int window, long now) {
        return retention.startOf(nanos[window], now);
    }

    /** Whether such a request can leave anything to remember. */
    public boolean canCharge(Operation operation, int permits) {
        return operation == Operation.OVERRUN || (operation.charges() && permits <= mostPermits);
    }

    /** What a key with nothing spent is told. */
    public Decision asNewKey(Operation operation, int wanted) {
        if (count() == 0) {
            return Gauge.NO;
        }
        if (!operation.wantsDetails()) {
            return Gauge.YES;
        }
        int tightest = 0;
        while (burst == 0 && permits[tightest] != mostPermits) {
            tightest++;
        }
        return wanted > mostPermits
                ? Decision.never(mostPermits, limits[tightest])
                : allow(tightest, mostPermits, operation, wanted);
    }

    /** Allows a request for which the tightest window had {@code left} before any charge. */
    public Decision allow(int tightest, long left, Operation operation, int wanted) {
        return Decision.allow(operation.charges() ? left - wanted : left, limits[tightest]);
    }

    /** The wait is at least a nanosecond, because a state that was read during a race may contradict itself. */
    Decision refuse(int tightest, long left, long waitNanos, long lagNanos) {
        return Decision.refuse(left, Duration.ofNanos(Math.max(1, waitNanos)).plusNanos(lagNanos), limits[tightest]);
    }
}

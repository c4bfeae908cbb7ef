package io.slidelog.internal.store;

import io.slidelog.Limit;
import io.slidelog.internal.rule.LimitSet;
import io.slidelog.internal.rule.Retention;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;

/**
 * The limits of all of a limiter's plans, which are numbered. A change replaces the limits of every plan in one step.
 *
 * <p>A decision reads its plan's limits before the clock and checks afterwards that they are still {@link #isCurrent
 * current}, so the limits that it applies are those of the instant at which it takes effect.
 */
public final class Plans {
    /** The plan of a limiter that nobody has asked for another. */
    public static final int DEFAULT = 0;

    private final AtomicReference<LimitSet[]> current;

    Plans(StoreSettings settings) {
        Retention retention = new Retention(settings.windows()[0], false, 0);
        boolean several = settings.plans().size() > 1;
        current = new AtomicReference<>(settings.plans().stream()
                .map(limits -> new LimitSet(limits, settings.burst(), retention, several))
                .toArray(LimitSet[]::new));
    }

    /** A plan's limits now. */
    public LimitSet get(int plan) {
        return all()[plan];
    }

    /** Whether limits that were read earlier have been the plan's ever since. */
    public boolean isCurrent(int plan, LimitSet limits) {
        return get(plan) == limits;
    }

    /** Whoever drops expired charges reads this after the clock, so that none is dropped that a change has saved. */
    public Retention retention() {
        return get(DEFAULT).retention;
    }

    @SuppressWarnings("NullAway") // It is never set to null.
    private LimitSet[] all() {
        return current.get();
    }

    void change(int plan, List<Limit> limits, LongSupplier clock) {
        long longest = limits.stream()
                .mapToLong(limit -> limit.window().toNanos())
                .max()
                .orElseThrow();
        current.updateAndGet(before -> {
            Retention retention = before[DEFAULT].retention;
            if (longest > retention.nanos()) {
                retention = retention.lengthenedTo(longest, clock.getAsLong());
            }
            return changed(before, plan, limits, retention);
        });
    }

    /** Called before an overrun, which takes permits from a key that may have none left. */
    void expectOverruns() {
        if (!get(DEFAULT).uneven) {
            current.updateAndGet(before -> changed(before, DEFAULT, before[DEFAULT].given, before[DEFAULT].retention));
        }
    }

    private static LimitSet[] changed(LimitSet[] before, int plan, List<Limit> limits, Retention retention) {
        LimitSet[] after = new LimitSet[before.length];
        for (int i = 0; i < after.length; i++) {
            after[i] = before[i].changed(i == plan ? limits : before[i].given, retention);
        }
        return after;
    }
}

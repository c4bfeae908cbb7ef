package io.slidelog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A {@link Reference} with plans, changed limits and holds. The plan named {@link #DEFAULT} is the limiter itself. */
public final class ReferencePlans {
    public static final String DEFAULT = "";

    private final Map<String, List<Limit>> plans;
    private final List<Limit> everyLimit;
    private final Reference charges;
    private final Map<Long, Integer> resets = new HashMap<>();
    private long memoryNanos;

    /** The model is made for the limits of all plans together. */
    public ReferencePlans(Map<String, List<Limit>> plans, Function<List<Limit>, Reference> model) {
        this.plans = new HashMap<>(plans);
        everyLimit = plans.values().stream().flatMap(List::stream).toList();
        charges = model.apply(everyLimit);
        memoryNanos = longest(everyLimit);
    }

    private static long longest(List<Limit> limits) {
        return limits.stream()
                .mapToLong(limit -> limit.window().toNanos())
                .max()
                .orElseThrow();
    }

    /** Decides on {@code permits}; zero is a peek. */
    public Decision decide(String plan, long key, int permits, long now) {
        return plans.get(plan).isEmpty() ? Decision.never(0, null) : charges.decide(plans.get(plan), key, permits, now);
    }

    public boolean tryAcquire(String plan, long key, long now) {
        return !plans.get(plan).isEmpty() && charges.tryAcquire(plans.get(plan), key, now);
    }

    public Held hold(String plan, long key, int permits, long now) {
        return new Held(decide(plan, key, permits, now), key, permits, now);
    }

    public void changeLimits(String plan, List<Limit> limits, long now) {
        plans.put(plan, limits);
        if (longest(limits) > memoryNanos) {
            charges.forgetUpTo(now - memoryNanos);
            memoryNanos = longest(limits);
        }
    }

    public void reset(long key) {
        resets.merge(key, 1, Integer::sum);
        charges.reset(key);
    }

    /** The model's hold. */
    public final class Held {
        public final Decision decision;
        private final long key;
        private final int held;
        private final long at;
        private final int resetsBefore;
        private boolean open;

        private Held(Decision decision, long key, int held, long at) {
            this.decision = decision;
            this.key = key;
            this.held = held;
            this.at = at;
            resetsBefore = resets.getOrDefault(key, 0);
            open = decision.allowed();
        }

        public boolean settle(int permits, long now) {
            boolean first = open;
            open = false;
            if (first && resets.getOrDefault(key, 0) == resetsBefore) {
                if (permits > held) {
                    charges.charge(key, everyLimit, permits - held, now);
                } else {
                    charges.refund(key, at, held - permits);
                }
            }
            return first;
        }
    }
}

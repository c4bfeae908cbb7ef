package io.slidelog.upstream;

import io.slidelog.Limit;
import java.util.List;

/** What one reply says about one scope. An empty list means that it says nothing, never that there is no limit. */
record Announcement(List<Policy> policies, List<Usage> usages) {
    /** A limit, and the name by which a {@link Usage} refers to it. */
    record Policy(String name, Limit limit) {}

    /**
     * The server's count for a policy, this request included.
     *
     * @param amount what is left if {@code remaining}, and otherwise what is spent
     * @param resetNanos the time until more is available, or zero if not told
     */
    record Usage(String name, long amount, boolean remaining, long resetNanos) {
        long spentOf(Limit limit) {
            return Math.max(0, Math.min(limit.permits(), remaining ? limit.permits() - amount : amount));
        }

        boolean exhausted() {
            return remaining && amount == 0;
        }
    }

    boolean isEmpty() {
        return policies.isEmpty() && usages.isEmpty();
    }

    /** Whether the counts by themselves explain a refusal. */
    boolean overdrawn() {
        for (Usage usage : usages) {
            if (usage.exhausted()) {
                return true;
            }
            for (Policy policy : policies) {
                if (!usage.remaining && policy.name.equals(usage.name) && usage.amount > policy.limit.permits()) {
                    return true;
                }
            }
        }
        return false;
    }
}

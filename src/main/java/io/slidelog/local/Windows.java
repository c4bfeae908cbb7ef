package io.slidelog.local;

import io.slidelog.Limit;
import java.util.List;

/** A limiter's windows, longest first, and the exact rule over any record of what was allowed. */
final class Windows {
    /** The permits allowed for one key, in time order. */
    interface History {
        /** The permits allowed later than {@code time}. */
        long countAfter(long time);

        /** When the {@code n}th newest permit was allowed, counting from one. */
        long timeOf(long n);
    }

    final Limit[] limits;
    final long[] permits;
    final long[] nanos;
    final long fewestPermits;

    Windows(List<Limit> longestFirst) {
        limits = longestFirst.toArray(Limit[]::new);
        permits = longestFirst.stream().mapToLong(Limit::permits).toArray();
        nanos = longestFirst.stream()
                .mapToLong(limit -> limit.window().toNanos())
                .toArray();
        fewestPermits = longestFirst.stream().mapToLong(Limit::permits).min().orElseThrow();
    }

    void judge(History history, long now, Verdict verdict) {
        for (int i = 0; i < limits.length; i++) {
            // Clamped because a history read during a race may be torn; its reader then discards the verdict.
            long available = Math.max(0, permits[i] - history.countAfter(now - nanos[i]));
            long waitNanos = 0;
            if (verdict.wanted > permits[i]) {
                waitNanos = Verdict.NEVER;
            } else if (verdict.wanted > available) {
                waitNanos = history.timeOf(permits[i] - verdict.wanted + 1) + nanos[i] - now;
            }
            verdict.window(limits[i], available, waitNanos);
        }
    }
}

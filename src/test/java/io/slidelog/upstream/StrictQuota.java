package io.slidelog.upstream;

import static io.slidelog.upstream.VirtualTime.SECOND;
import static java.util.stream.Collectors.joining;

import io.slidelog.Limit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** A server's limiter that forgives nothing. It shares no logic with the code under test. */
final class StrictQuota {
    enum Algorithm {
        SLIDING,
        /** A window opens with its first request. */
        FIXED,
        /** Windows follow the server's clock. */
        ALIGNED
    }

    enum Style {
        PAIRS,
        DRAFT_10,
        DRAFT_12,
        /** RateLimit without its policy. */
        REMAINDER_ONLY
    }

    record Answer(int status, Map<String, List<String>> headers) {}

    private final Algorithm algorithm;
    private final Style dialect;
    private final String methodLimits;
    private final List<Counter> application;
    private final Map<String, List<Counter>> methods = new HashMap<>();
    private final List<Long> admitted = new ArrayList<>();
    private int refused;

    /** Limits are written as {@code 20/1s 100/10s}. */
    StrictQuota(Algorithm algorithm, Style dialect, String applicationLimits, String methodLimits) {
        this.algorithm = algorithm;
        this.dialect = dialect;
        this.methodLimits = methodLimits;
        application = counters(applicationLimits);
    }

    synchronized int refused() {
        return refused;
    }

    synchronized List<Long> admitted() {
        return List.copyOf(admitted);
    }

    synchronized Answer arrive(String method, long now) {
        List<Counter> own = methods.computeIfAbsent(method, name -> counters(methodLimits));
        long applicationWait = waitFor(application, now);
        long methodWait = waitFor(own, now);
        long wait = applicationWait > 0 ? applicationWait : methodWait;
        List<String> lines = new ArrayList<>();
        if (wait > 0) {
            refused++;
            lines.add("Retry-After: " + secondsUp(wait));
        } else {
            admitted.add(now);
            application.forEach(counter -> counter.add(now));
            own.forEach(counter -> counter.add(now));
        }
        if (dialect == Style.PAIRS) {
            if (wait > 0) {
                lines.add("X-Rate-Limit-Type: " + (applicationWait > 0 ? "application" : "method"));
            }
            pairs(lines, "X-App-Rate-Limit", application, wait > 0 ? 1 : 0);
            pairs(lines, "X-Method-Rate-Limit", own, wait > 0 ? 1 : 0);
        } else {
            draft(lines, now);
        }
        return new Answer(wait > 0 ? 429 : 200, Script.headers(lines.toArray(String[]::new)));
    }

    private static void pairs(List<String> lines, String name, List<Counter> counters, int extra) {
        if (!counters.isEmpty()) {
            lines.add(name + ":" + list(counters, c -> c.permits + ":" + c.nanos / SECOND));
            lines.add(name + "-Count:" + list(counters, c -> (c.expiries.size() + extra) + ":" + c.nanos / SECOND));
        }
    }

    private void draft(List<String> lines, long now) {
        if (dialect != Style.REMAINDER_ONLY) {
            lines.add("RateLimit-Policy:"
                    + list(application, c -> "p" + c.nanos + ";q=" + c.permits + ";w=" + c.nanos / SECOND));
        }
        boolean twelve = dialect == Style.DRAFT_12;
        lines.add("RateLimit:"
                + list(
                        application,
                        c -> "p" + c.nanos + (twelve ? ";a=" : ";r=") + (c.permits - c.expiries.size())
                                + (twelve ? ";w=" : ";t=") + secondsUp(c.untilMore(now))));
    }

    private static String list(List<Counter> counters, Function<Counter, String> member) {
        return counters.stream().map(member).collect(joining(","));
    }

    private static long secondsUp(long nanos) {
        return (nanos + SECOND - 1) / SECOND;
    }

    private static long waitFor(List<Counter> counters, long now) {
        long wait = 0;
        for (Counter counter : counters) {
            counter.expiries.removeIf(expiry -> expiry <= now);
            if (counter.expiries.size() >= counter.permits) {
                wait = Math.max(wait, counter.untilMore(now));
            }
        }
        return wait;
    }

    private List<Counter> counters(String limits) {
        return Arrays.stream(limits.split(" "))
                .filter(text -> !text.isEmpty())
                .map(text -> new Counter(Limit.parse(text)))
                .toList();
    }

    private final class Counter {
        final long permits;
        final long nanos;
        final ArrayDeque<Long> expiries = new ArrayDeque<>();

        Counter(Limit limit) {
            permits = limit.permits();
            nanos = limit.window().toNanos();
        }

        void add(long now) {
            expiries.add(
                    switch (algorithm) {
                        case SLIDING -> now + nanos;
                        case FIXED -> expiries.isEmpty() ? now + nanos : expiries.getFirst();
                        case ALIGNED -> now - Math.floorMod(now + 370_000_000, nanos) + nanos;
                    });
        }

        long untilMore(long now) {
            return expiries.isEmpty() ? 0 : expiries.getFirst() - now;
        }
    }
}

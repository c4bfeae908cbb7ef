package io.slidelog.upstream;

import io.slidelog.upstream.Announcement.Usage;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;

/**
 * All that a reply says about limits.
 *
 * @param type the {@code X-Rate-Limit-Type} in lower case, or empty
 * @param pauseNanos how long a 429 asks us to stay away, or zero if it does not say
 */
record Reply(int status, Announcement application, Announcement method, String type, long pauseNanos) {
    static final int TOO_MANY_REQUESTS = 429;
    private static final int LONGEST_HEADER = 2048;

    /** Whose limit a 429 was about. */
    enum Culprit {
        NONE,
        APPLICATION,
        METHOD,
        /** Something behind the server's own limiter, which has therefore counted the request. */
        SERVICE
    }

    static Reply read(int status, Map<String, List<String>> headers, Instant now) {
        Announcement application =
                LimitHeaders.pairs(field(headers, "X-App-Rate-Limit"), field(headers, "X-App-Rate-Limit-Count"));
        if (application.isEmpty()) {
            application = LimitHeaders.draft(field(headers, "RateLimit-Policy"), field(headers, "RateLimit"));
        }
        Announcement method =
                LimitHeaders.pairs(field(headers, "X-Method-Rate-Limit"), field(headers, "X-Method-Rate-Limit-Count"));
        if (status != TOO_MANY_REQUESTS) {
            return new Reply(status, application, method, "", 0);
        }
        long pauseNanos = RetryAfter.nanos(field(headers, "Retry-After"), field(headers, "Date"), now);
        if (pauseNanos == 0) {
            pauseNanos = application.usages().stream()
                    .filter(Usage::exhausted)
                    .mapToLong(Usage::resetNanos)
                    .max()
                    .orElse(0);
        }
        String type = field(headers, "X-Rate-Limit-Type").toLowerCase(Locale.ROOT);
        return new Reply(status, application, method, type, pauseNanos);
    }

    /** A 429 that names no scope stops the whole host, unless the host is known to limit its methods one by one. */
    Culprit culprit(boolean hostLimitsMethods) {
        if (status != TOO_MANY_REQUESTS) {
            return Culprit.NONE;
        }
        return switch (type) {
            case "application" -> Culprit.APPLICATION;
            case "method" -> Culprit.METHOD;
            case "service" -> Culprit.SERVICE;
            default -> {
                if (application.overdrawn() || !hostLimitsMethods) {
                    yield Culprit.APPLICATION;
                }
                yield method.overdrawn() ? Culprit.METHOD : Culprit.SERVICE;
            }
        };
    }

    /** False for an error without limit headers, which may come from a proxy and prove nothing about the limits. */
    boolean conclusive() {
        return status < 400 || !application.isEmpty() || !method.isEmpty();
    }

    /** All lines of a header, joined; empty if there are none or they are too long to be meant. */
    private static String field(Map<String, List<String>> headers, String name) {
        StringJoiner joined = new StringJoiner(",");
        for (var header : headers.entrySet()) {
            // HttpURLConnection files the status line under a null name.
            if (name.equalsIgnoreCase(header.getKey()) && header.getValue() != null) {
                header.getValue().forEach(joined::add);
            }
        }
        return joined.length() > LONGEST_HEADER ? "" : joined.toString().strip();
    }
}

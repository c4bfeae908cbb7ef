package io.slidelog.servlet;

import io.slidelog.Decision;
import io.slidelog.Limit;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Writes {@code RateLimit-Policy} and {@code RateLimit} as in draft-ietf-httpapi-ratelimit-headers-10, and {@code
 * Retry-After}. A policy is named by its limit, such as {@code "100/60s"}, which needs no escaping. The first two are
 * lists, and are added to rather than set, so that several filters can speak in one response.
 */
final class QuotaHeaders {
    private static final long LARGEST_STRUCTURED_INTEGER = 999_999_999_999_999L;

    private final List<Limit> limits;
    private final String policies;

    QuotaHeaders(List<Limit> limits) {
        this.limits = List.copyOf(limits);
        policies = limits.stream().distinct().map(QuotaHeaders::policy).collect(Collectors.joining(", "));
    }

    /** Describes a decision, after which more quota comes within {@code untilMore}, if that is known. */
    void write(HttpServletResponse response, Decision decision, Optional<Duration> untilMore) {
        if (!policies.isEmpty()) {
            response.addHeader("RateLimit-Policy", policies);
        }
        // A limiter's fallback may go by a limit of its own.
        decision.limit()
                .filter(limit -> !limits.contains(limit))
                .ifPresent(limit -> response.addHeader("RateLimit-Policy", policy(limit)));
        response.addHeader(
                "RateLimit",
                '"' + decision.limit().map(Limit::toString).orElse("default") + "\";r="
                        + Math.min(decision.remaining(), LARGEST_STRUCTURED_INTEGER)
                        + untilMore.map(wait -> ";t=" + secondsUp(wait)).orElse(""));
        if (!decision.allowed()) {
            decision.retryAfter().ifPresent(wait -> response.setHeader("Retry-After", Long.toString(secondsUp(wait))));
        }
    }

    /** The draft's {@code w} is whole seconds and optional, so any other window goes without. */
    private static String policy(Limit limit) {
        Duration window = limit.window();
        return "\"" + limit + "\";q=" + limit.permits() + (window.toNanosPart() == 0 ? ";w=" + window.toSeconds() : "");
    }

    private static long secondsUp(Duration wait) {
        return Math.min(wait.toSeconds(), LARGEST_STRUCTURED_INTEGER - 1) + (wait.toNanosPart() > 0 ? 1 : 0);
    }
}

package io.slidelog.http;

import io.slidelog.Decision;
import io.slidelog.Limit;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a response says about one limiter's decision. A policy is named by its rule and limit, such as {@code
 * "api:100/60s"}, which needs no escaping.
 *
 * @param untilMore the time within which more quota comes, if that is known
 */
record QuotaReport(@Nullable String rule, List<Limit> limits, Decision decision, Optional<Duration> untilMore) {
    private static final long LARGEST_STRUCTURED_INTEGER = 999_999_999_999_999L;

    /**
     * While permits are left, a whole window is a safe bound on the time until there are more. A client with none left
     * will sleep for that long, so the exact time is then worth a second call.
     */
    static QuotaReport of(@Nullable String rule, List<Limit> limits, Decision decision, Supplier<Decision> peek) {
        Optional<Duration> untilMore = decision.limit().map(Limit::window);
        if (!decision.allowed()) {
            untilMore = decision.retryAfter();
        } else if (decision.remaining() == 0 && !decision.isFallback()) {
            Decision next = peek.get();
            untilMore = next.isFallback() ? untilMore : next.retryAfter();
        }
        return new QuotaReport(rule, limits, decision, untilMore);
    }

    /** The fields of a response. An outage policy's answer counted nothing, so all that it may give is Retry-After. */
    static Map<String, String> fields(Set<QuotaFields> families, List<QuotaReport> reports) {
        Map<String, String> fields = new LinkedHashMap<>();
        List<QuotaReport> counted =
                reports.stream().filter(report -> !report.decision.isFallback()).toList();
        boolean draft12 = families.contains(QuotaFields.DRAFT_12);
        if (draft12 || families.contains(QuotaFields.DRAFT_10)) {
            fields.put("RateLimit-Policy", joined(counted, QuotaReport::policies));
            fields.put("RateLimit", joined(counted, report -> Stream.of(report.quota(draft12))));
            fields.values().removeIf(String::isEmpty);
        }
        if (families.contains(QuotaFields.X_RATELIMIT)) {
            counted.stream()
                    .min(Comparator.comparingLong(report -> report.decision.remaining()))
                    .ifPresent(tightest -> tightest.addXRateLimit(fields));
        }
        reports.stream()
                .filter(report -> !report.decision.allowed())
                .flatMap(report -> report.untilMore.stream())
                .forEach(wait -> fields.put("Retry-After", Long.toString(secondsUp(wait))));
        return fields;
    }

    static String policyName(@Nullable String rule, @Nullable Limit limit) {
        if (limit == null) {
            return '"' + (rule == null ? "default" : rule) + '"';
        }
        return '"' + (rule == null ? "" : rule + ":") + limit + '"';
    }

    static long secondsUp(Duration wait) {
        return Math.min(wait.toSeconds(), LARGEST_STRUCTURED_INTEGER - 1) + (wait.toNanosPart() > 0 ? 1 : 0);
    }

    private static String joined(List<QuotaReport> reports, Function<QuotaReport, Stream<String>> items) {
        return reports.stream().flatMap(items).collect(Collectors.joining(", "));
    }

    /** The draft's {@code w} is whole seconds and optional, so any other window goes without. */
    private Stream<String> policies() {
        return Stream.concat(limits.stream(), decision.limit().stream())
                .distinct()
                .map(limit -> policyName(rule, limit) + ";q=" + limit.permits()
                        + (limit.window().toNanosPart() == 0
                                ? ";w=" + limit.window().toSeconds()
                                : ""));
    }

    private String quota(boolean draft12) {
        return policyName(rule, decision.limit().orElse(null))
                + (draft12 ? ";a=" : ";r=")
                + Math.min(decision.remaining(), LARGEST_STRUCTURED_INTEGER)
                + untilMore
                        .map(wait -> (draft12 ? ";w=" : ";t=") + secondsUp(wait))
                        .orElse("");
    }

    private void addXRateLimit(Map<String, String> fields) {
        decision.limit().ifPresent(limit -> fields.put("X-RateLimit-Limit", Long.toString(limit.permits())));
        fields.put("X-RateLimit-Remaining", Long.toString(decision.remaining()));
        untilMore
                .map(wait ->
                        secondsUp(Duration.between(Instant.EPOCH, Instant.now()).plus(wait)))
                .ifPresent(reset -> fields.put("X-RateLimit-Reset", Long.toString(reset)));
    }
}

package io.slidelog.upstream;

import io.slidelog.internal.Arguments;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The headers of a reply, as a {@link Dialect} reads them. Names match in any case. */
public final class Reply {
    private static final int LONGEST_HEADER = 2048;

    /** Some servers write a count as {@code 598.0}, or add parameters or further members to it. */
    private static final Pattern COUNT = Pattern.compile("(\\d{1,15})(?:\\.\\d+)?\\s*(?:[;,].*)?");

    final int status;
    private final Map<String, String> headers = new HashMap<>();
    private final Instant now;

    Reply(int status, Map<String, List<String>> headers, Instant now) {
        this.status = status;
        this.now = now;
        headers.forEach((name, lines) -> {
            // HttpURLConnection files the status line under a null name.
            if (name != null && lines != null) {
                this.headers.merge(name.toLowerCase(Locale.ROOT), String.join(",", lines), (a, b) -> a + "," + b);
            }
        });
    }

    /** All lines of a header, joined by commas; empty if there are none, or more than 2,048 characters. */
    public String header(String name) {
        String value = headers.getOrDefault(Arguments.notNull("name", name).toLowerCase(Locale.ROOT), "");
        return value.length() > LONGEST_HEADER ? "" : value.strip();
    }

    /**
     * Reads a quota from the three headers of these names; empty if {@code remaining} holds no count. The other two may be
     * missing.
     *
     * <p>The reset may be seconds from now, a duration such as {@code 6m0s}, seconds or milliseconds since 1970, or a date
     * as in HTTP or RFC 3339. A point in time is measured from the reply's {@code Date}, so that the two clocks need not
     * agree.
     */
    public Optional<Allowance> allowance(String limit, String remaining, String reset) {
        long left = count(remaining);
        if (left == Allowance.UNTOLD) {
            return Optional.empty();
        }
        Duration untilMore = HeaderTimes.reset(header(reset), header("Date"), now);
        return Optional.of(Allowance.of(Math.max(0, count(limit)), left, untilMore));
    }

    /** Reads the headers that end in {@code Limit}, {@code Remaining}, and {@code Reset-After} or else {@code Reset}. */
    Optional<Allowance> allowance(String prefix) {
        String reset = prefix + (has(prefix + "Reset-After") ? "Reset-After" : "Reset");
        return allowance(prefix + "Limit", prefix + "Remaining", reset);
    }

    boolean has(String name) {
        return !header(name).isEmpty();
    }

    /** A header's whole number, or {@link Allowance#UNTOLD}. */
    long count(String name) {
        Matcher count = COUNT.matcher(header(name));
        return count.matches() ? Long.parseLong(count.group(1)) : Allowance.UNTOLD;
    }

    /** Zero if the header is missing, malformed or past. */
    long retryAfterNanos() {
        return HeaderTimes.retryAfterNanos(header("Retry-After"), header("Date"), now);
    }
}

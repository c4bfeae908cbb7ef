package io.slidelog.upstream;

import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads {@code Retry-After}: whole seconds, or a date in any of the three forms of RFC 9110. */
final class RetryAfter {
    /** One wrong header must not silence a host for good. After this long, one request asks again. */
    private static final Duration LONGEST = Duration.ofDays(1);

    private static final Pattern SECONDS = Pattern.compile("\\d+");

    private RetryAfter() {}

    /**
     * The pause in nanoseconds, or zero if the header is missing, malformed, zero or past. A date is measured from the
     * reply's own {@code Date} where there is one, so that the two clocks need not agree.
     */
    static long nanos(String header, String dateHeader, Instant now) {
        if (SECONDS.matcher(header).matches()) {
            BigInteger seconds = new BigInteger(header).min(BigInteger.valueOf(Long.MAX_VALUE));
            return bounded(Duration.ofSeconds(seconds.longValue()));
        }
        return date(header, now)
                .map(end -> bounded(Duration.between(date(dateHeader, now).orElse(now), end)))
                .orElse(0L);
    }

    static long bounded(Duration pause) {
        return pause.isNegative() ? 0 : (pause.compareTo(LONGEST) > 0 ? LONGEST : pause).toNanos();
    }

    private static Optional<Instant> date(String text, Instant now) {
        // A two-digit year more than 50 years ahead is in the past.
        int firstYear = now.atOffset(ZoneOffset.UTC).getYear() - 49;
        DateTimeFormatter rfc850 = new DateTimeFormatterBuilder()
                .appendPattern("EEEE, dd-MMM-")
                .appendValueReduced(ChronoField.YEAR, 2, 2, firstYear)
                .appendPattern(" HH:mm:ss 'GMT'")
                .toFormatter(Locale.US);
        DateTimeFormatter asctime = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss uuuu", Locale.US);
        for (DateTimeFormatter form : List.of(DateTimeFormatter.RFC_1123_DATE_TIME, rfc850, asctime)) {
            try {
                return Optional.of(form.withZone(ZoneOffset.UTC).parse(text, Instant::from));
            } catch (DateTimeParseException e) {
                // It may be in the next form.
            }
        }
        return Optional.empty();
    }
}

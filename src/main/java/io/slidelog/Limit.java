package io.slidelog;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * So many permits per window.
 *
 * @param permits from 1 to {@link Integer#MAX_VALUE}
 * @param window from 1 nanosecond to 3,650 days
 */
public record Limit(long permits, Duration window) {
    private static final Duration LONGEST = Duration.ofDays(3650);
    private static final Pattern TEXT = Pattern.compile("(\\d{1,18})/(\\d{0,18})(ns|us|ms|s|m|h|d)");

    /** The suffixes of {@link #SCALES}. */
    private static final List<String> UNITS = List.of("ns", "us", "ms", "s", "m", "h", "d");

    private static final List<TimeUnit> SCALES = List.of(TimeUnit.values());

    /** Checks both ranges. */
    public Limit {
        if (permits < 1 || permits > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "limit must be from 1 to " + Integer.MAX_VALUE + " permits, but was " + permits);
        }
        if (window == null || window.isNegative() || window.isZero() || window.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("window must be from 1 ns to 3650 days, but was " + window);
        }
    }

    /** Reads {@code 100/60s}, {@code 5/m} and the like. The units are ns, us, ms, s, m, h and d. */
    public static Limit parse(String text) {
        Matcher parts = TEXT.matcher(String.valueOf(text).strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException("limit must be PERMITS/WINDOW such as 100/60s, with a unit of "
                    + String.join(", ", UNITS) + ", but was '" + text + "'");
        }
        long amount = parts.group(2).isEmpty() ? 1 : Long.parseLong(parts.group(2));
        TimeUnit unit = SCALES.get(UNITS.indexOf(parts.group(3)));
        return new Limit(Long.parseLong(parts.group(1)), Duration.ofNanos(unit.toNanos(amount)));
    }

    /** The form that {@link #parse} reads, in seconds or the largest smaller unit that is exact. */
    @Override
    public String toString() {
        long amount = window.toNanos();
        int unit = 0;
        while (unit < UNITS.indexOf("s") && amount % 1000 == 0) {
            amount /= 1000;
            unit++;
        }
        return permits + "/" + amount + UNITS.get(unit);
    }
}

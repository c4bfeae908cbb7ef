package io.slidelog.bench.replay;

import io.slidelog.Limit;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Figures as the terminal and the page both show them, whatever the locale. */
final class Words {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private Words() {}

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** A count and its share, which is never rounded to none or to all. */
    static String share(long part, long whole) {
        double percent = 100.0 * part / whole;
        String share = String.format(Locale.ROOT, "%.1f", percent);
        if (part > 0 && percent < 0.1) {
            share = "<0.1";
        } else if (part < whole && percent > 99.9) {
            share = ">99.9";
        }
        return part == 0 ? "0" : count(part) + " (" + share + "%)";
    }

    static String time(Instant instant) {
        return TIME.format(instant);
    }

    static String period(long seconds) {
        if (seconds % 86_400 == 0) {
            return count(seconds / 86_400, "day");
        }
        if (seconds % 3600 == 0) {
            return count(seconds / 3600, "hour");
        }
        return seconds % 60 == 0 ? count(seconds / 60, "minute") : count(seconds, "second");
    }

    /** A limit as {@code --limit} takes it. */
    static String limit(int permits, Duration window) {
        return new Limit(permits, window).toString();
    }
}

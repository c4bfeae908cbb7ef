package io.slidelog.bench.page;

import io.slidelog.Limit;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** How figures are written on a page, in Markdown and in a terminal, whatever the locale. */
public final class Words {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final List<Unit> UNITS = List.of(
            new Unit(Duration.ofDays(1), "a", "day", "d"),
            new Unit(Duration.ofHours(1), "an", "hour", "h"),
            new Unit(Duration.ofMinutes(1), "a", "minute", "m"),
            new Unit(Duration.ofSeconds(1), "a", "second", "s"));

    private record Unit(Duration length, String article, String name, String suffix) {
        boolean divides(Duration period) {
            return period.toNanos() % length.toNanos() == 0;
        }
    }

    private Words() {}

    /** {@code 1,234}. */
    public static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /** {@code 1 client}, {@code 1,234 clients}. */
    public static String count(long value, String noun) {
        return count(value, noun, noun + "s");
    }

    /** {@code 1 entry}, {@code 2 entries}; or with a verb, {@code 1 client is}, {@code 2 clients are}. */
    public static String count(long value, String one, String many) {
        return count(value) + " " + (value == 1 ? one : many);
    }

    /** Three digits, or all of the whole part. */
    public static String number(double value) {
        double size = Math.abs(value);
        int decimals = size < 0.005 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    /** {@code 4.10×}. */
    public static String times(double ratio) {
        return number(ratio) + "×";
    }

    /** {@code 12.5%} for 0.125. Rounding never turns "a few" into none, or "nearly all" into all. */
    public static String percent(double share) {
        if (share > 0 && share < 0.0005) {
            return "<0.1%";
        }
        if (share < 1 && share >= 0.9995) {
            return ">99.9%";
        }
        return String.format(Locale.ROOT, "%,.1f%%", 100 * share).replace(".0%", "%");
    }

    /** {@code 25 (12.5%)}, or a bare {@code 0}. */
    public static String share(long part, long whole) {
        return part == 0 ? "0" : count(part) + " (" + percent((double) part / whole) + ")";
    }

    /** {@code 41.0 ns}, {@code 1.50 ms}. */
    public static String nanos(double nanos) {
        if (nanos < 1e4) {
            return number(nanos) + " ns";
        }
        if (nanos < 1e6) {
            return number(nanos / 1e3) + " µs";
        }
        return nanos < 1e9 ? number(nanos / 1e6) + " ms" : number(nanos / 1e9) + " s";
    }

    /** {@code 34.0 B}, {@code 200 MB}. A megabyte is 1,048,576 bytes, as it is in the JVM's flags. */
    public static String bytes(double bytes) {
        if (bytes < 1e5) {
            return number(bytes) + " B";
        }
        return bytes < 1 << 30 ? number(bytes / (1 << 20)) + " MB" : number(bytes / (1 << 30)) + " GB";
    }

    /** {@code 2024-05-01 12:00:00}, in UTC. */
    public static String time(Instant instant) {
        return TIME.format(instant);
    }

    /** {@code 1 hour}, {@code 90 seconds}, {@code 200 ms}: the largest unit that is exact. */
    public static String period(Duration period) {
        return UNITS.stream()
                .filter(unit -> unit.divides(period))
                .map(unit -> count(period.dividedBy(unit.length()), unit.name()))
                .findFirst()
                .orElse(BigDecimal.valueOf(period.toNanos(), 6)
                                .stripTrailingZeros()
                                .toPlainString() + " ms");
    }

    /** {@code an hour}, {@code per 15 minutes}: what follows the permits in a limit. */
    public static String per(Duration window) {
        return UNITS.stream()
                .filter(unit -> unit.length().equals(window))
                .map(unit -> unit.article() + " " + unit.name())
                .findFirst()
                .orElse("per " + period(window));
    }

    /** {@code 100 an hour}, {@code 5 per 15 minutes}. */
    public static String limit(Limit limit) {
        return limit(limit.permits(), limit.window());
    }

    /** The same for a limit in stored results. */
    public static String limit(long permits, Duration window) {
        return count(permits) + " " + per(window);
    }

    /** {@code 10 a second and 100 a minute}. */
    public static String limits(List<Limit> limits) {
        return list(limits.stream().map(Words::limit).toList());
    }

    /** {@code 100/1h}: a limit as one would type it in a flag or a rule. */
    public static String typed(Limit limit) {
        return UNITS.stream()
                .filter(unit -> unit.divides(limit.window()))
                .map(unit -> limit.permits() + "/" + limit.window().dividedBy(unit.length()) + unit.suffix())
                .findFirst()
                .orElse(limit.toString());
    }

    /** The same for a limit in stored results. */
    public static String typed(long permits, Duration window) {
        return typed(new Limit(permits, window));
    }

    /** {@code a, b and c}. */
    public static String list(List<String> items) {
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    /** One line with no control character, in ASCII as far as our own signs go: a terminal may not speak UTF-8. */
    public static String terminal(String text) {
        return oneLine(text)
                .replace('×', 'x')
                .replace('µ', 'u')
                .replace('–', '-')
                .replace("±", "+/-");
    }

    /** One line that Markdown shows as it is: no markup, link, mention or end of a table's cell. */
    public static String markdown(String text) {
        return oneLine(text).replaceAll("[\\\\`*_\\[\\]<>|&~#$]", "\\\\$0").replace("@", "@<!---->");
    }

    private static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+", " ");
    }
}

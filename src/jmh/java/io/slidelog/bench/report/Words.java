package io.slidelog.bench.report;

import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Estimate;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Requirements.Need;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** How figures and conditions are written, in every view and whatever the locale. */
final class Words {
    private Words() {}

    static String count(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    static String count(long value, String noun) {
        return count(value) + " " + noun + (value == 1 ? "" : "s");
    }

    /** Three digits, or all of the whole part. */
    static String number(double value) {
        int decimals = value == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    static String times(double ratio) {
        return number(ratio) + "×";
    }

    static String percent(double share) {
        // Rounding must not turn "a few" into "none", or "nearly all" into "all".
        if (share > 0 && share < 0.0005) {
            return "<0.1%";
        }
        if (share < 1 && share >= 0.9995) {
            return ">99.9%";
        }
        return String.format(Locale.ROOT, "%,.1f%%", 100 * share).replace(".0%", "%");
    }

    static String nanos(double nanos) {
        if (nanos < 1e4) {
            return number(nanos) + " ns";
        }
        if (nanos < 1e6) {
            return number(nanos / 1e3) + " µs";
        }
        return nanos < 1e9 ? number(nanos / 1e6) + " ms" : number(nanos / 1e9) + " s";
    }

    static String bytes(double bytes) {
        return number(bytes) + " B";
    }

    static String gibibytes(long bytes) {
        return number(bytes / (double) (1 << 30)) + " GiB";
    }

    static String interval(Estimate estimate) {
        return estimate.hasInterval() ? number(estimate.low()) + "–" + number(estimate.high()) : "none";
    }

    static String limit(long permits, long windowNanos) {
        boolean seconds = windowNanos >= 1_000_000_000;
        String window = BigDecimal.valueOf(windowNanos, seconds ? 9 : 6)
                .stripTrailingZeros()
                .toPlainString();
        return count(permits) + " per " + window + (seconds ? " s" : " ms");
    }

    static String dispatch(Cell cell) {
        return Names.of(cell.dispatch()) + ", " + count(cell.threads(), "thread");
    }

    /** What sets a cell apart from the others of its run. */
    static String cell(Cell cell) {
        String swept =
                switch (cell.sweep()) {
                    case NONE -> "";
                    case KEYS -> ", " + count(cell.keys(), "key");
                    case LIMIT -> ", limit " + count(cell.permits());
                    case THREADS, PATTERN -> ", " + Names.of(cell.sweep()) + " sweep";
                };
        return cell.workload() + ", " + dispatch(cell) + swept;
    }

    /** A limiter's promise, or what else the row is. */
    static String promise(Contender contender) {
        return switch (contender.kind()) {
            case FLOOR, HARNESS -> "no limiter";
            case BATCHED -> "batched calls";
            case DESIGN, PEER, USER ->
                switch (contender.promise()) {
                    case EXACT -> "exact";
                    case NEVER_OVER -> "never over";
                    case RATE_AND_BURST -> "rate and burst";
                    case COUNT_PER_WINDOW -> "count per window";
                    case NONE -> "no promise";
                };
        };
    }

    static String need(Need need) {
        return switch (need) {
            case EXACT -> "an exact limit";
            case NEVER_OVER -> "a limit that is never passed";
            case APPROXIMATE -> "the right rate on average";
        };
    }

    /** {@code a, b and c}. */
    static String list(List<String> items) {
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    /** One line with no control character, in ASCII as far as our own signs go: a terminal may not speak UTF-8. */
    static String terminal(String text) {
        return oneLine(text)
                .replace('×', 'x')
                .replace('µ', 'u')
                .replace('–', '-')
                .replace("±", "+/-");
    }

    /** One line that Markdown shows as it is: no markup, link, mention or end of a table's cell. */
    static String markdown(String text) {
        return oneLine(text).replaceAll("[\\\\`*_\\[\\]<>|&~#$]", "\\\\$0").replace("@", "@<!---->");
    }

    private static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+", " ");
    }
}

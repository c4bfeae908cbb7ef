package io.slidelog.bench.accesslog;

import java.util.Locale;
import java.util.function.IntPredicate;

/** Makes a log's text safe to show: whoever sent a request chose part of it. */
public final class Printable {
    private Printable() {}

    /** For a terminal of any encoding: printable ASCII, with all else escaped, cut after {@code most} characters. */
    public static String ascii(String text, int most) {
        return escape(text, most, c -> c >= ' ' && c <= '~');
    }

    /** For a page: escapes only what is invisible or turns the direction of writing. Markup is the template's job. */
    public static String visible(String text, int most) {
        return escape(text, most, c -> switch (Character.getType(c)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            default -> true;
        });
    }

    private static String escape(String text, int most, IntPredicate safe) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().limit(most).forEach(c -> {
            if (safe.test(c)) {
                shown.appendCodePoint(c);
            } else {
                shown.append(String.format(Locale.ROOT, "\\u{%x}", c));
            }
        });
        return text.codePointCount(0, text.length()) > most ? shown + "..." : shown.toString();
    }
}

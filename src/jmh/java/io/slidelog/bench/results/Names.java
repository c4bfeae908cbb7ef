package io.slidelog.bench.results;

import java.util.Locale;

/** How constants are spelled in results.json and on the command line. */
public final class Names {
    private Names() {}

    /** {@code never-over} for {@code NEVER_OVER}. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

package io.slidelog.redis;

import io.slidelog.Limit;
import java.time.Duration;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names a client's Redis keys, one per window: {@code prefix:v1:name:kind:window:{client}}. This is stored format.
 *
 * <p>The braces are a hash tag, which puts all of a client's windows in one cluster slot. What stands between them is
 * never empty and never holds a brace, whatever the client is called.
 */
final class KeyNames {
    private static final String FORMAT = "v1";

    /** One per stored window, and last that of the key that marks a reset. */
    private final String[] stems;

    /** With no {@code name}, the limits of the default plan serve as one. */
    KeyNames(String prefix, @Nullable String name, PlanLimits limits, StoredWindows stored) {
        String kind = Scripts.of(stored.algorithm()).kind();
        String start = String.join(":", prefix, FORMAT, name == null ? nameOf(limits) : name, kind);
        stems = Stream.concat(stored.lengths().stream().map(KeyNames::lengthOf), Stream.of("reset"))
                .map(part -> start + ":" + part + ":{")
                .toArray(String[]::new);
    }

    /** The client's key for each stored window, and perhaps also the one that marks its last reset. */
    String[] of(String client, boolean withReset) {
        String[] keys = new String[withReset ? stems.length : stems.length - 1];
        for (int i = 0; i < keys.length; i++) {
            keys[i] = stems[i] + client + "}";
        }
        return keys;
    }

    /** How the keys of the longest window start. */
    String firstStem() {
        return stems[0];
    }

    /** Returns a setting's {@code value} if it is fit to be sent to Redis. */
    static String matching(String setting, String value, Pattern pattern) {
        if (!pattern.matcher(value).matches()) {
            throw new IllegalArgumentException(setting + " must match " + pattern + ", but was '" + value + "'");
        }
        return value;
    }

    /** Holds a slash, which no name that a user gives can. */
    private static String nameOf(PlanLimits limits) {
        return limits.windows.stream()
                .map(w -> w.limit() + (w.capacity() == w.limit().permits() ? "" : ",burst=" + w.capacity()))
                .collect(Collectors.joining(","));
    }

    private static String lengthOf(Duration window) {
        String limit = new Limit(1, window).toString();
        return limit.substring(limit.indexOf('/') + 1);
    }
}

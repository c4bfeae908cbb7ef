package io.slidelog.bench;

import io.slidelog.Limit;
import io.slidelog.bench.results.Names;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads flags' values. A bad one gets a line that names the flag and what is valid. */
final class Flags {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,7})([mg])b?");

    private Flags() {}

    static <E extends Enum<E>> E choice(String flag, String value, Collection<E> valid) {
        return choice(flag, value, valid, Names::of);
    }

    static <E extends Enum<E>> List<E> choices(String flag, List<String> values, Collection<E> valid) {
        return choices(flag, values, valid, Names::of);
    }

    static <T> List<T> choices(String flag, List<String> values, Collection<T> valid, Function<T, String> name) {
        return (values.isEmpty() ? List.of("") : values)
                .stream()
                        .map(value -> choice(flag, value, valid, name))
                        .distinct()
                        .toList();
    }

    private static <T> T choice(String flag, String value, Collection<T> valid, Function<T, String> name) {
        return valid.stream()
                .filter(option -> name.apply(option).equalsIgnoreCase(value.strip()))
                .findFirst()
                .orElseThrow(
                        () -> bad(flag, "one of " + valid.stream().map(name).collect(Collectors.joining(", ")), value));
    }

    static int number(String flag, String value, int min, int max) {
        String digits = value.strip().replace("_", "");
        if (!digits.matches("\\d{1,18}") || Long.parseLong(digits) < min || Long.parseLong(digits) > max) {
            throw bad(flag, "a whole number from " + min + " to " + max, value);
        }
        return Integer.parseInt(digits);
    }

    static Duration duration(String flag, String value) {
        try {
            return Limit.parse("1/" + value).window();
        } catch (IllegalArgumentException e) {
            throw bad(flag, "a time from 1ns to 3650d, with a unit of ns, us, ms, s, m, h or d", value);
        }
    }

    static long bytes(String flag, String value, long min, long max) {
        Matcher size = SIZE.matcher(value.toLowerCase(Locale.ROOT));
        long bytes =
                size.matches() ? Long.parseLong(size.group(1)) << (size.group(2).equals("g") ? 30 : 20) : -1;
        if (bytes < min || bytes > max) {
            throw bad(flag, "a size such as 512m or 4g, from " + (min >> 20) + "m to " + (max >> 20) + "m", value);
        }
        return bytes;
    }

    static IllegalArgumentException bad(String flag, String valid, String value) {
        return new IllegalArgumentException(flag + " must be " + valid + ", but was '" + value + "'");
    }
}

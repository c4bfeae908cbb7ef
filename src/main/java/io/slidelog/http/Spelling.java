package io.slidelog.http;

import java.util.Arrays;
import java.util.Locale;

/** Compares names as Spring Boot does, to which {@code dry-run}, {@code dryRun} and {@code DRY_RUN} are the same. */
final class Spelling {
    private Spelling() {}

    static String plain(String name) {
        return name.replaceAll("[-_.]", "").toLowerCase(Locale.ROOT);
    }

    /** The constant that {@code text} names. */
    static <E extends Enum<E>> E constant(String setting, String text, Class<E> type) {
        return type.getEnumConstants()[
                choice(
                        setting,
                        text,
                        Arrays.stream(type.getEnumConstants())
                                .map(each ->
                                        each.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                                .toArray(String[]::new))];
    }

    /** The place of {@code text} among the choices. */
    static int choice(String setting, String text, String... choices) {
        for (int i = 0; i < choices.length; i++) {
            if (plain(choices[i]).equals(plain(text))) {
                return i;
            }
        }
        throw new IllegalArgumentException(
                setting + " must be one of " + String.join(", ", choices) + ", but was '" + text + "'");
    }
}

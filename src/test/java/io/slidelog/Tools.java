package io.slidelog;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Finds the programs that some tests need beyond a JDK. */
public final class Tools {
    private Tools() {}

    /** The first of these names on the PATH. With none, skips the test, or fails it under scripts/test. */
    public static Path require(String... names) {
        for (String name : names) {
            var found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                    .map(folder -> Path.of(folder, name))
                    .filter(Files::isExecutable)
                    .findFirst();
            if (found.isPresent()) {
                return found.get();
            }
        }
        String message =
                "Left out: tests that need " + names[0] + ", which is not on the PATH. scripts/test installs it.";
        System.out.println(message);
        return Boolean.getBoolean("slidelog.requireTools") ? fail(message) : abort(message);
    }
}

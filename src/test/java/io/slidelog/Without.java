package io.slidelog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs code as a user would who has not added one of the optional dependencies. */
public final class Without {
    private Without() {}

    /** Calls a public class, loaded afresh from the class path less the jar whose name starts with {@code artifact}. */
    public static Object call(String artifact, Class<? extends Callable<?>> code) throws Exception {
        String[] entries = System.getProperty("java.class.path").split(File.pathSeparator, -1);
        List<URL> kept = new ArrayList<>();
        for (String entry : entries) {
            if (!new File(entry).getName().startsWith(artifact)) {
                kept.add(Path.of(entry).toUri().toURL());
            }
        }
        assertThat(kept).as("the class path less " + artifact).hasSize(entries.length - 1);
        try (var loader = new URLClassLoader(kept.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            return ((Callable<?>)
                            loader.loadClass(code.getName()).getConstructor().newInstance())
                    .call();
        }
    }
}

package io.slidelog.bench.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The flags that every measuring JVM gets. */
public final class JvmFlags {
    private static final Path HUGE_PAGES = Path.of("/sys/kernel/mm/transparent_hugepage/enabled");

    /** A garbage collector. */
    public enum Collector {
        /** The default of a server JVM. */
        G1("G1"),
        /** For throughput. */
        PARALLEL("Parallel"),
        /** On one thread. */
        SERIAL("Serial"),
        /** Concurrent. */
        Z("Z"),
        /** Concurrent, and not in every JDK. */
        SHENANDOAH("Shenandoah");

        private final String flag;

        Collector(String name) {
            flag = "-XX:+Use" + name + "GC";
        }
    }

    private JvmFlags() {}

    /**
     * A heap of fixed size, touched in advance so that no sample pays for its page faults, and on huge pages where Linux
     * offers them. The user's own flags come last, and so win.
     */
    public static List<String> of(long heapBytes, Collector collector, List<String> own) throws IOException {
        long megabytes = heapBytes >> 20;
        List<String> flags =
                new ArrayList<>(List.of("-Xms" + megabytes + "m", "-Xmx" + megabytes + "m", "-XX:+AlwaysPreTouch"));
        if (own.stream().noneMatch(flag -> flag.matches("-XX:\\+Use(G1|Parallel|Serial|Z|Shenandoah)GC"))) {
            flags.add(collector.flag);
        }
        if (Files.isReadable(HUGE_PAGES) && !Files.readString(HUGE_PAGES).contains("[never]")) {
            flags.add("-XX:+UseTransparentHugePages");
        }
        flags.addAll(own);
        return flags;
    }
}

package io.slidelog.bench.measure;

import com.sun.management.OperatingSystemMXBean;
import io.slidelog.bench.results.Environment;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Describes the machine, the JDK and the source that a run came from. */
public final class Machine {
    private static final OperatingSystemMXBean SYSTEM =
            (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    private static final String UNKNOWN = "unknown";
    private static final long WATCH_MILLIS = 500;

    private Machine() {}

    /** The machine's memory, or the container's. */
    public static long memoryBytes() {
        return SYSTEM.getTotalMemorySize();
    }

    static Environment describe(Worker.Facts facts, List<String> jvmArguments)
            throws IOException, InterruptedException {
        return new Environment(
                CpuName.find(SYSTEM.getName(), Machine::output).orElse("an unknown " + SYSTEM.getArch() + " processor"),
                Runtime.getRuntime().availableProcessors(),
                memoryBytes(),
                SYSTEM.getName() + " " + SYSTEM.getVersion() + " " + SYSTEM.getArch(),
                facts.jdk(),
                facts.collector(),
                facts.heapBytes(),
                jvmArguments,
                Objects.requireNonNullElse(Machine.class.getPackage().getImplementationVersion(), UNKNOWN),
                commit(),
                cpuLoad());
    }

    /** Watched for a moment, because the system's load average would still hold the build that started the run. */
    private static double cpuLoad() throws InterruptedException {
        // Each reading covers the time since the one before.
        SYSTEM.getCpuLoad();
        SYSTEM.getProcessCpuLoad();
        Thread.sleep(WATCH_MILLIS);
        double all = SYSTEM.getCpuLoad();
        return all < 0 ? all : Math.max(0, all - SYSTEM.getProcessCpuLoad());
    }

    /** Of the checkout whose target folder holds this code: the current folder may be any other project's. */
    private static String commit() throws InterruptedException {
        Path checkout;
        try {
            checkout = Path.of(Machine.class
                            .getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .resolve("../..")
                    .normalize();
        } catch (URISyntaxException e) {
            return UNKNOWN;
        }
        if (!Files.isDirectory(checkout.resolve("src/jmh/java/io/slidelog"))) {
            return UNKNOWN;
        }
        String folder = checkout.toString();
        boolean dirty = !output("git", "-C", folder, "status", "--porcelain", "--", "src", "pom.xml")
                .orElse("")
                .isEmpty();
        return output("git", "-C", folder, "rev-parse", "--short=12", "HEAD")
                .map(commit -> dirty ? commit + "-dirty" : commit)
                .orElse(UNKNOWN);
    }

    /** Empty if the program is missing or fails. */
    private static Optional<String> output(String... command) throws InterruptedException {
        try {
            Process process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return process.waitFor() == 0 ? Optional.of(text.strip()) : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}

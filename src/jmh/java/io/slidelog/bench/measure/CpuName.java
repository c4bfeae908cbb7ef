package io.slidelog.bench.measure;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the processor's name, which Java does not know and every system keeps in another place. */
final class CpuName {
    private static final String WINDOWS_KEY = "HKLM\\HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0";

    /** Runs a program. The result is what it printed, or empty if it is missing or fails. */
    interface Programs {
        Optional<String> output(String... command) throws InterruptedException;
    }

    private CpuName() {}

    /** @param system the {@code os.name} property */
    static Optional<String> find(String system, Programs programs) throws InterruptedException {
        if (system.startsWith("Windows")) {
            return values(programs.output("reg", "query", WINDOWS_KEY, "/v", "ProcessorNameString"), ".*REG_SZ");
        }
        if (!system.equals("Linux")) {
            String name = system.startsWith("Mac") ? "machdep.cpu.brand_string" : "hw.model";
            return values(programs.output("sysctl", "-n", name), "");
        }
        // On ARM the kernel gives only the numbers of the maker and the part, and lscpu knows their names.
        Optional<String> named = values(programs.output("env", "LC_ALL=C", "lscpu"), "Model name:");
        if (named.isPresent()) {
            return named;
        }
        Optional<String> info = programs.output("cat", "/proc/cpuinfo");
        return values(info, "CPU part\\h*:")
                .flatMap(part -> values(info, "CPU implementer\\h*:").map(maker -> "ARM part " + part + " by " + maker))
                .or(() -> values(info, "model name\\h*:"));
    }

    /** What follows {@code label} at the start of a line. A chip with cores of several kinds has several values. */
    private static Optional<String> values(Optional<String> text, String label) {
        String all = Pattern.compile("(?m)^\\h*" + label + "\\h*(\\w.*)")
                .matcher(text.orElse(""))
                .results()
                .map(line -> line.group(1).strip())
                .distinct()
                .collect(Collectors.joining(" and "));
        return all.isEmpty() ? Optional.empty() : Optional.of(all);
    }
}

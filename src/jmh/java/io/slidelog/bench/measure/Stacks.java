package io.slidelog.bench.measure;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Collapsed stacks, made small: the thread pool's frames are cut off, and the kernel's become one. */
record Stacks(Map<String, Long> samplesByStack) {
    private static final String ROOT = "Pass.admit";

    /** @param limiterOnly whether to drop what did not happen inside a call to the limiter */
    static Stacks parse(String collapsed, boolean limiterOnly) {
        Map<String, Long> samples = new TreeMap<>();
        for (String line : collapsed.lines().toList()) {
            int space = line.lastIndexOf(' ');
            int root = line.indexOf(ROOT);
            if (space > 0 && (root >= 0 || !limiterOnly)) {
                String stack = line.substring(Math.max(0, root), space)
                        .replaceFirst("(^|;)[^;]*_\\[k].*", "$1kernel_[k]")
                        .replaceAll("\\$\\$Lambda[^;]*(\\.\\w+)(?=;|$)", "\\$\\$Lambda$1")
                        // A library with no symbols is named by its path on this machine.
                        .replaceAll("(^|;)/[^;]*/", "$1");
                samples.merge(stack, Long.parseLong(line.substring(space + 1)), Long::sum);
            }
        }
        return new Stacks(samples);
    }

    long samples() {
        return samplesByStack.values().stream().mapToLong(Long::longValue).sum();
    }

    String collapsed() {
        return samplesByStack.entrySet().stream()
                .map(stack -> stack.getKey() + " " + stack.getValue() + "\n")
                .collect(Collectors.joining());
    }
}

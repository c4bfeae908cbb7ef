package io.slidelog.bench.results;

import java.util.List;

/**
 * Where a run took place. It holds no host name, user name or path.
 *
 * @param cpu the processor's model, or its architecture where that is all the system tells
 * @param cores the processors available to the JVM
 * @param os name, version and architecture
 * @param jdk vendor, name and version
 * @param collector the garbage collector of the measuring JVMs
 * @param jvmArguments the flags of every measuring JVM
 * @param version slidelog's version, or {@code unknown}
 * @param commit the commit of slidelog's source, with {@code -dirty} if it had changes, or {@code unknown}
 * @param cpuLoad the share of all cores that other work used just before the run, from 0 to 1; negative if unknown
 */
public record Environment(
        String cpu,
        int cores,
        long memoryBytes,
        String os,
        String jdk,
        String collector,
        long heapBytes,
        List<String> jvmArguments,
        String version,
        String commit,
        double cpuLoad) {}

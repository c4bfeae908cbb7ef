package io.slidelog.bench.measure;

import com.sun.management.ThreadMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.management.JMException;
import javax.management.ObjectName;

/** This JVM's own counters. */
final class Jvm {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    /** ZGC and Shenandoah report their concurrent cycles too, which are not pauses. */
    private static final List<GarbageCollectorMXBean> PAUSES = ManagementFactory.getGarbageCollectorMXBeans().stream()
            .filter(collector -> !collector.getName().contains("Cycles"))
            .toList();

    private Jvm() {}

    static long gcMillis() {
        return PAUSES.stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                .sum();
    }

    static long gcCount() {
        return PAUSES.stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionCount)
                .sum();
    }

    static long allocatedByThisThread() {
        return THREADS.getCurrentThreadAllocatedBytes();
    }

    /** Bytes allocated so far, by thread id. */
    static Map<Long, Long> allocated() {
        Map<Long, Long> bytes = new HashMap<>();
        for (long id : THREADS.getAllThreadIds()) {
            bytes.put(id, THREADS.getThreadAllocatedBytes(id));
        }
        return bytes;
    }

    static long allocatedSince(Map<Long, Long> before) {
        return allocated().entrySet().stream()
                .mapToLong(now -> Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
                .sum();
    }

    /**
     * The size of all reachable objects, from a class histogram. Unlike the heap's used bytes, it does not depend on how
     * the collector rounds or what it leaves uncompacted.
     */
    static long liveBytes() {
        try {
            String histogram = (String) ManagementFactory.getPlatformMBeanServer()
                    .invoke(
                            new ObjectName("com.sun.management:type=DiagnosticCommand"),
                            "gcClassHistogram",
                            new Object[] {new String[0]},
                            new String[] {String[].class.getName()});
            long total = 0;
            for (String row : histogram.lines().toList()) {
                // A row is "RANK: INSTANCES BYTES CLASS". Fillers are the collector's padding.
                String[] columns = row.strip().split(" +", 4);
                if (columns[0].endsWith(":") && !columns[3].contains("jdk.internal.vm.Filler")) {
                    total += Long.parseLong(columns[2]);
                }
            }
            return total;
        } catch (JMException e) {
            throw new NotMeasured("this JVM gives no class histogram");
        }
    }
}

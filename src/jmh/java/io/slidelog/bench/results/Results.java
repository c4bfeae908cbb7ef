package io.slidelog.bench.results;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One run. A list is empty where the run left that measure out. {@link ResultsFile} reads and writes it.
 *
 * @param formatVersion {@link #FORMAT_VERSION}
 * @param skipped what was asked for but could not be measured, and why
 * @param jvms at least one. The first is the environment's, and everything but time was measured on it alone.
 */
public record Results(
        int formatVersion,
        Run run,
        Environment environment,
        Requirements requirements,
        List<Contender> contenders,
        List<WorkloadInfo> workloads,
        List<Timing> timings,
        List<Audit> audits,
        List<Latency> latencies,
        List<Pause> pauses,
        List<Memory> memory,
        List<Profile> profiles,
        List<Skipped> skipped,
        Redis redis,
        List<MeasuringJvm> jvms,
        List<MemoryInUse> memoryInUse) {
    /** The format that this release writes, and the newest that it reads. */
    public static final int FORMAT_VERSION = 2;

    /** Checks that every measurement is of a listed contender, on a listed JVM. */
    public Results {
        Set<String> ids = contenders.stream().map(Contender::id).collect(Collectors.toSet());
        if (ids.size() < contenders.size()) {
            throw new IllegalArgumentException("two contenders have the same id");
        }
        listed(ids, timings, Timing::contender);
        listed(ids, audits, Audit::contender);
        listed(ids, latencies, Latency::contender);
        listed(ids, pauses, Pause::contender);
        listed(ids, memory, Memory::contender);
        listed(ids, profiles, Profile::contender);
        listed(ids, skipped, Skipped::contender);
        listed(ids, memoryInUse, MemoryInUse::contender);
        if (jvms.isEmpty()
                || Stream.concat(
                                timings.stream().map(Timing::cell),
                                skipped.stream().map(Skipped::cell))
                        .anyMatch(cell -> cell != null && (cell.jvm() < 0 || cell.jvm() >= jvms.size()))) {
            throw new IllegalArgumentException("jvms must hold the JVM of every cell, and at least one");
        }
    }

    private static <T> void listed(Set<String> ids, List<T> rows, Function<T, String> contender) {
        for (T row : rows) {
            if (!ids.contains(contender.apply(row))) {
                throw new IllegalArgumentException("'" + contender.apply(row) + "' is not among the contenders");
            }
        }
    }

    /** The contender with this id, which every measurement's has. */
    public Contender contender(String id) {
        return contenders.stream()
                .filter(contender -> contender.id().equals(id))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + id + "' is not among the contenders"));
    }

    /** Every cell that has a timing, in the order stored. */
    public List<Cell> cells() {
        return timings.stream().map(Timing::cell).distinct().toList();
    }

    /**
     * The cell that the run leads with, which is stored first: {@code uniform}, direct, on all cores, unless flags left
     * that out. Empty if nothing was timed.
     */
    public Optional<Cell> headline() {
        return cells().stream().findFirst();
    }

    /** The cell that stands for a running service, on the first JVM: {@code web}, with {@code decide} and String keys. */
    public Optional<Cell> service() {
        return cells().stream()
                .filter(cell -> cell.workload().equals("web")
                        && cell.call() == Cell.Call.DECIDE
                        && cell.keyType() == Cell.KeyType.STRING)
                .findFirst();
    }

    /** What a key in use takes on the workload where it takes most; empty if that was not measured. */
    public OptionalDouble bytesPerKeyInUse(String contender) {
        return memoryInUse.stream()
                .filter(row -> row.contender().equals(contender))
                .mapToDouble(MemoryInUse::bytesPerKey)
                .max();
    }

    /** The timings of one cell, one for each contender measured in it. */
    public List<Timing> timingsOf(Cell cell) {
        return timings.stream().filter(timing -> timing.cell().equals(cell)).toList();
    }
}

package io.slidelog.bench.report;

import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Latency;
import io.slidelog.bench.results.Memory;
import java.util.List;
import java.util.Optional;

/** What matters most to the reader. */
enum Priority {
    SPEED(Quantity.TIME),
    MEMORY_IN_USE(Quantity.MEMORY_IN_USE),
    IDLE_MEMORY(Quantity.IDLE_MEMORY),
    FULL_MEMORY(Quantity.FULL_MEMORY),
    LATENCY(Quantity.LATENCY);

    private final Quantity quantity;

    Priority(Quantity quantity) {
        this.quantity = quantity;
    }

    Quantity quantity() {
        return quantity;
    }

    String label() {
        return this == LATENCY ? "p99 latency" : quantity.label();
    }

    /** Empty if it was not measured. */
    Optional<Double> of(Timed row, Figures figures) {
        return switch (this) {
            case SPEED -> Optional.of(row.nanos());
            case MEMORY_IN_USE ->
                figures.results().bytesPerKeyInUse(row.id()).stream().boxed().findFirst();
            case IDLE_MEMORY -> figures.memory(row.id()).map(Memory::idleBytesPerKey);
            case FULL_MEMORY -> figures.memory(row.id()).map(Memory::fullBytesPerKey);
            case LATENCY -> worstP99(latencies(figures, row.cell()), row.id());
        };
    }

    /** Whether the first is better by more than noise explains. Both must have been measured. */
    boolean beats(Timed first, Timed second, Figures figures) {
        return this == SPEED
                ? first.beats(second)
                : quantity.clearlyLess(
                        of(first, figures).orElseThrow(), of(second, figures).orElseThrow());
    }

    /** The latencies on the cell's workload, or all of them if there are none on it. */
    static List<Latency> latencies(Figures figures, Cell cell) {
        List<Latency> all = figures.results().latencies();
        List<Latency> own = all.stream()
                .filter(row -> row.workload().equals(cell.workload()))
                .toList();
        return own.isEmpty() ? all : own;
    }

    static Optional<Double> worstP99(List<Latency> latencies, String id) {
        return latencies.stream()
                .filter(row -> row.contender().equals(id))
                .map(row -> (double) row.p99())
                .max(Double::compare);
    }
}

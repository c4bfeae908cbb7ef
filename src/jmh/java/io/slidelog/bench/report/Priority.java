package io.slidelog.bench.report;

import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Memory;
import java.util.Optional;

/** What matters most to the reader. Less is better in each. */
enum Priority {
    SPEED("time per request", 0),
    IDLE_MEMORY("memory per idle key", 0.05),
    FULL_MEMORY("memory per full key", 0.05),
    LATENCY("p99 latency", 0.25);

    private final String label;
    private final double tolerance;

    Priority(String label, double tolerance) {
        this.label = label;
        this.tolerance = tolerance;
    }

    String label() {
        return label;
    }

    /** Memory and latency are measured once and have no interval, so figures within this share of each other tie. */
    double tolerance() {
        return tolerance;
    }

    /** Empty if it was not measured. */
    Optional<Double> of(Timed row, Figures figures) {
        return switch (this) {
            case SPEED -> Optional.of(row.mean());
            case IDLE_MEMORY -> figures.memory(row.id()).map(Memory::idleBytesPerKey);
            case FULL_MEMORY -> figures.memory(row.id()).map(Memory::fullBytesPerKey);
            case LATENCY -> figures.p99(row.id());
        };
    }

    /** Whether the first is better by more than noise explains. False if either was not measured. */
    boolean beats(Timed first, Timed second, Figures figures) {
        if (this == SPEED) {
            return first.mean() < second.mean() && !first.time().overlaps(second.time());
        }
        return of(first, figures)
                .flatMap(better -> of(second, figures).map(worse -> better * (1 + tolerance) < worse))
                .orElse(false);
    }

    String format(double value) {
        return this == SPEED || this == LATENCY ? Words.nanos(value) : Words.bytes(value);
    }
}

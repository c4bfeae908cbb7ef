package io.slidelog.bench.report;

import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Latency;
import io.slidelog.bench.results.MemoryInUse;
import io.slidelog.bench.results.Pause;
import io.slidelog.bench.results.Results;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One figure of one contender. Two readings compare if they have the same quantity and place.
 *
 * @param place the conditions, in words; empty if the quantity has only one figure
 * @param timed the timing that it comes from, if any
 */
record Reading(
        String contender,
        Quantity quantity,
        String place,
        double value,
        @Nullable Timed timed) {
    static final List<String> PERCENTILES = List.of("p50", "p90", "p99", "p99.9", "p99.99", "max");
    private static final int FIRST_RARE_PERCENTILE = 3;

    private Reading(String contender, Quantity quantity, String place, double value) {
        this(contender, quantity, place, value, null);
    }

    /** Every figure of the run. */
    static List<Reading> all(Figures figures) {
        Results results = figures.results();
        var all = new ArrayList<Reading>();
        for (Cell cell : figures.cells()) {
            String place = Terms.cell(figures, cell);
            for (Timed row : figures.in(cell)) {
                double paused = 1e6 * row.timing().gcMillisPerSample();
                all.add(new Reading(row.id(), Quantity.TIME, place, row.nanos(), row));
                all.add(new Reading(
                        row.id(), Quantity.ALLOCATION, place, row.timing().bytesPerRequest(), row));
                all.add(new Reading(row.id(), Quantity.COLLECTION, place, paused, row));
            }
        }
        for (MemoryInUse row : results.memoryInUse()) {
            all.add(new Reading(row.contender(), Quantity.MEMORY_IN_USE, row.workload(), row.bytesPerKey()));
        }
        results.memory().forEach(row -> {
            all.add(new Reading(row.contender(), Quantity.IDLE_MEMORY, "", row.idleBytesPerKey()));
            all.add(new Reading(row.contender(), Quantity.FULL_MEMORY, "", row.fullBytesPerKey()));
            all.add(new Reading(row.contender(), Quantity.EMPTY_MEMORY, "", (double) row.emptyBytes()));
            all.add(new Reading(row.contender(), Quantity.ALLOCATION, "a warm key", row.warmBytesPerCall()));
        });
        for (Latency row : results.latencies()) {
            for (int i = 0; i < PERCENTILES.size(); i++) {
                Quantity quantity = i < FIRST_RARE_PERCENTILE ? Quantity.LATENCY : Quantity.RARE_LATENCY;
                String place = row.workload() + " at " + PERCENTILES.get(i);
                all.add(new Reading(
                        row.contender(), quantity, place, percentiles(row).get(i)));
            }
        }
        for (Pause row : results.pauses()) {
            String place = "growth to " + Words.count(row.keys(), "key");
            all.add(new Reading(row.contender(), Quantity.RARE_LATENCY, place, (double) row.longestNanos()));
            all.add(new Reading(
                    row.contender(), Quantity.RARE_LATENCY, place + " without GC", (double) row.longestOwnNanos()));
        }
        for (Audit row : results.audits()) {
            String place = "the audit with " + Words.count(row.threads(), "thread");
            all.add(new Reading(row.contender(), Quantity.OVER_ADMISSIONS, place, (double) row.overAdmissions()));
            all.add(new Reading(row.contender(), Quantity.EARLY_REFUSALS, place, (double) row.earlyRefusals()));
        }
        return all;
    }

    /** In the order of {@link #PERCENTILES}. */
    static List<Double> percentiles(Latency row) {
        return List.of(row.p50(), row.p90(), row.p99(), row.p999(), row.p9999(), row.max()).stream()
                .map(Long::doubleValue)
                .toList();
    }

    boolean beats(Reading other) {
        return (quantity == Quantity.TIME && timed != null && other.timed != null)
                ? timed.beats(other.timed)
                : quantity.clearlyLess(value, other.value);
    }

    String text() {
        return quantity.format(value);
    }
}

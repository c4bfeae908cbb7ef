package io.slidelog.bench.report;

import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Estimate;
import io.slidelog.bench.results.Latency;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.Results;
import io.slidelog.bench.results.Timing;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A run's results, indexed for the questions that the report asks many times over. */
final class Figures {
    /** Shares admitted further apart than this mean that two contenders did different work. */
    private static final double OTHER_WORK = 0.05;

    private final Results results;
    private final Map<Cell, List<Timed>> byCell = new LinkedHashMap<>();

    /** A timing with its contender and its nanoseconds per request. */
    record Timed(Contender contender, Timing timing, Estimate time, double shareAdmitted) {
        String id() {
            return contender.id();
        }

        double mean() {
            return time.mean();
        }

        boolean competes() {
            return contender.kind().competes();
        }

        boolean isExact() {
            return competes() && contender.promise() == Contender.Promise.EXACT;
        }
    }

    Figures(Results results) {
        this.results = results;
        for (Timing timing : results.timings()) {
            Contender contender = results.contender(timing.contender());
            byCell.computeIfAbsent(timing.cell(), cell -> new ArrayList<>())
                    .add(new Timed(contender, timing, timing.nanosPerRequest(), timing.shareAdmitted()));
        }
        byCell.values().forEach(rows -> rows.sort(Comparator.comparingDouble(Timed::mean)));
    }

    Results results() {
        return results;
    }

    List<Cell> cells() {
        return List.copyOf(byCell.keySet());
    }

    List<Cell> cells(Cell.Sweep sweep) {
        return byCell.keySet().stream().filter(cell -> cell.sweep() == sweep).toList();
    }

    /** The cells that the reader can switch between, the headline first. */
    List<Cell> mainCells() {
        Optional<Cell> headline = results.headline();
        return byCell.keySet().stream()
                .filter(cell ->
                        cell.sweep() == Cell.Sweep.NONE || Optional.of(cell).equals(headline))
                .toList();
    }

    /** Fastest first. */
    List<Timed> in(Cell cell) {
        return byCell.getOrDefault(cell, List.of());
    }

    Optional<Timed> timed(String id, Cell cell) {
        return in(cell).stream().filter(row -> row.id().equals(id)).findFirst();
    }

    /** What a cell's ratios are taken against: its fastest exact limiter, or failing that its fastest limiter or row. */
    Timed yardstick(Cell cell) {
        List<Timed> rows = in(cell);
        return rows.stream()
                .filter(Timed::isExact)
                .findFirst()
                .or(() -> rows.stream().filter(Timed::competes).findFirst())
                .orElse(rows.get(0));
    }

    /** Whether it admitted so much more or less than the yardstick that its time is for other work. */
    boolean didOtherWork(Timed row) {
        return row.competes()
                && Math.abs(row.shareAdmitted() - yardstick(row.timing().cell()).shareAdmitted()) > OTHER_WORK;
    }

    /** Whether it is a limiter, however it is called, rather than the floor or the harness. */
    static boolean limits(Contender contender) {
        return contender.kind().competes() || contender.kind() == Contender.Kind.BATCHED;
    }

    boolean oversubscribed(int threads) {
        return threads > results.environment().cores();
    }

    List<Audit> audits(String id) {
        return results.audits().stream()
                .filter(audit -> audit.contender().equals(id))
                .toList();
    }

    Optional<Memory> memory(String id) {
        return results.memory().stream()
                .filter(memory -> memory.contender().equals(id))
                .findFirst();
    }

    /** The worst among its latency scenarios. */
    Optional<Double> p99(String id) {
        return results.latencies().stream()
                .filter(latency -> latency.contender().equals(id))
                .map(Latency::p99)
                .max(Comparator.naturalOrder())
                .map(Long::doubleValue);
    }
}

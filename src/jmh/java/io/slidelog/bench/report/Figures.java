package io.slidelog.bench.report;

import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.Ratio;
import io.slidelog.bench.results.Requirements.MemoryBudget;
import io.slidelog.bench.results.Results;
import io.slidelog.bench.results.Timing;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A run's results, indexed for the questions that the report asks many times over. */
final class Figures {
    /** Shares admitted further apart than this mean that two contenders did different work. */
    private static final double OTHER_WORK = 0.05;

    private static final long CLIENTS_UNLESS_TOLD = 1_000_000;

    private final Results results;
    private final Map<Cell, List<Timed>> byCell = new LinkedHashMap<>();
    private final Map<String, List<Audit>> audits;

    /** A contender's timing in one cell, with its mean nanoseconds per request. */
    static final class Timed {
        private final Contender contender;
        private final Timing timing;
        private final double nanos;
        private final double shareAdmitted;
        private final Map<Timed, Ratio> ratios = new HashMap<>();

        private Timed(Contender contender, Timing timing, List<Timing> ofCell) {
            this.contender = contender;
            this.timing = timing;
            this.nanos = timing.nanosPerRequestBeside(ofCell);
            this.shareAdmitted = timing.shareAdmitted();
        }

        /** Its time over the other's. */
        Ratio over(Timed other) {
            return ratios.computeIfAbsent(other, divisor -> Ratio.of(timing, divisor.timing));
        }

        /** Whether it is faster by more than noise explains. A verdict never contradicts the times shown beside it. */
        boolean beats(Timed other) {
            return nanos < other.nanos && over(other).faster();
        }

        Contender contender() {
            return contender;
        }

        Timing timing() {
            return timing;
        }

        double nanos() {
            return nanos;
        }

        double shareAdmitted() {
            return shareAdmitted;
        }

        String id() {
            return contender.id();
        }

        Cell cell() {
            return timing.cell();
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
        for (List<Timing> ofCell : groups(results.timings(), Timing::cell)) {
            byCell.put(
                    ofCell.get(0).cell(),
                    ofCell.stream()
                            .map(timing -> new Timed(results.contender(timing.contender()), timing, ofCell))
                            .sorted(Comparator.comparingDouble(Timed::nanos))
                            .toList());
        }
        audits = results.audits().stream().collect(Collectors.groupingBy(Audit::contender));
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

    /** The cell that the run leads with. Only a run that timed something has one. */
    Cell headline() {
        return byCell.keySet().iterator().next();
    }

    /** The cells that the reader can switch between, the headline first. */
    List<Cell> mainCells() {
        return byCell.keySet().stream()
                .filter(cell -> cell.sweep() == Cell.Sweep.NONE || cell.equals(headline()))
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
                && Math.abs(row.shareAdmitted() - yardstick(row.cell()).shareAdmitted()) > OTHER_WORK;
    }

    /**
     * Refusing is cheap, so a limiter must not win by turning away what the limit allows. A low share alone does not show
     * that, since less time passes, and so fewer permits come back, in a faster run.
     */
    boolean refusedItsWork(Timed row) {
        return didOtherWork(row)
                && row.shareAdmitted() < yardstick(row.cell()).shareAdmitted()
                && audits(row.id()).stream().anyMatch(audit -> audit.earlyRefusals() > 0);
    }

    /** Whether it is a limiter, however it is called, rather than the floor or the harness. */
    static boolean limits(Contender contender) {
        return contender.kind().competes() || contender.kind() == Contender.Kind.BATCHED;
    }

    boolean oversubscribed(int threads) {
        return threads > results.environment().cores();
    }

    List<Audit> audits(String id) {
        return audits.getOrDefault(id, List.of());
    }

    Optional<Memory> memory(String id) {
        return results.memory().stream()
                .filter(memory -> memory.contender().equals(id))
                .findFirst();
    }

    /** What a memory budget is judged on: a key in use, or a full key if the run measured none in use. */
    Optional<Double> bytesPerClient(String id) {
        return results.memoryInUse().isEmpty()
                ? memory(id).map(Memory::fullBytesPerKey)
                : results.bytesPerKeyInUse(id).stream().boxed().findFirst();
    }

    /** The clients that megabytes are shown for. */
    long clients() {
        MemoryBudget budget = results.requirements().memoryBudget();
        return budget == null ? CLIENTS_UNLESS_TOLD : budget.clients();
    }

    /** The items that share a key, in the order met. */
    static <T> Collection<List<T>> groups(List<T> items, Function<T, Object> key) {
        return items.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}

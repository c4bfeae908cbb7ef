package io.slidelog.bench.measure;

import io.slidelog.bench.plan.Heaps;
import io.slidelog.bench.plan.Measure;
import io.slidelog.bench.plan.Schedule;
import io.slidelog.bench.plan.Step;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Skipped;
import io.slidelog.bench.results.Timing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Times the contenders in paired rounds.
 *
 * <p>A start gives each contender a new JVM. Cell by cell, the JVMs warm up, and then take turns pass
 * by pass, while all the others rest. One pass of each is a round, and its passes meet nearly the same machine. Where
 * the memory cannot hold all the JVMs at once, a start has several heats, each of contenders that are close in speed.
 */
final class Rounds {
    /** A short pass flatters a limiter in a map, so a headline pilot that promises less than this is run in full. */
    private static final double WHOLE_PILOT_BELOW_NANOS = 1e9;

    private record Entry(Contender contender, Cell cell) {}

    private final Schedule schedule;
    private final Heaps heaps;
    private final Launcher launcher;
    private final Progress progress;
    private final Pilot pilot = new Pilot();
    private final Map<Entry, List<Timing.Fork>> forks = new HashMap<>();
    private final Map<Entry, String> givenUp = new ConcurrentHashMap<>();

    Rounds(Schedule schedule, Heaps heaps, Launcher launcher, Progress progress) {
        this.schedule = schedule;
        this.heaps = heaps;
        this.launcher = launcher;
        this.progress = progress;
    }

    /** How many times a JVM will take up a cell, whoever turns out to lead. */
    static int steps(Schedule schedule) {
        return schedule.timedCells().stream()
                .mapToInt(cell -> {
                    List<Contender> lineup = schedule.lineup(cell);
                    long limiters = lineup.stream()
                            .filter(each -> each.kind().competes())
                            .count();
                    int leaders = (int) Math.min(limiters, Pilot.LEADERS);
                    return leaders * schedule.starts(cell, true)
                            + (lineup.size() - leaders) * schedule.starts(cell, false);
                })
                .sum();
    }

    void run() throws IOException, InterruptedException, RunFailed {
        List<Cell> all = schedule.timedCells();
        // Sweeps need larger heaps, and so JVMs of their own.
        Collection<List<Cell>> sharingJvms = all.stream()
                .collect(Collectors.groupingBy(
                        cell -> Map.entry(cell.jvm(), cell.sweep() == Cell.Sweep.NONE),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
        int starts =
                all.stream().mapToInt(cell -> schedule.starts(cell, true)).max().orElse(0);
        for (int start = 0; start < starts; start++) {
            for (List<Cell> cells : sharingJvms) {
                start(start, inOrderOfMeasuring(cells));
            }
        }
    }

    /** Those with the headline's kind of key and call come first, before any other has shaped the compiled code. */
    private static List<Cell> inOrderOfMeasuring(List<Cell> cells) {
        Cell first = cells.get(0);
        return cells.stream()
                .sorted(Comparator.comparing((Cell cell) -> cell.keyType() != first.keyType())
                        .thenComparing(cell -> cell.call() != first.call())
                        .thenComparing(Cell::call))
                .toList();
    }

    private void start(int start, List<Cell> cells) throws IOException, InterruptedException, RunFailed {
        Cell first = cells.get(0);
        List<Contender> contenders = cells.stream()
                .flatMap(cell -> due(start, cell).stream())
                .distinct()
                .sorted(Comparator.comparingDouble(contender -> pilot.nanos(contender, first)))
                .toList();
        ToLongFunction<Contender> heap = first.sweep() == Cell.Sweep.NONE ? launcher::heap : any -> heaps.large();
        for (List<Contender> members : heaps.heats(contenders, heap)) {
            try (Heat heat = new Heat(launcher, members, first.jvm(), heap, List.of())) {
                heat.together(members, contender -> wake(heat, contender, first));
                for (Cell cell : cells) {
                    List<Contender> present = new ArrayList<>(due(start, cell));
                    present.retainAll(members);
                    Collections.rotate(present, start);
                    time(heat, present, cell, start);
                }
            }
        }
    }

    private List<Contender> due(int start, Cell cell) {
        return schedule.lineup(cell).stream()
                .filter(contender -> start < schedule.starts(cell, pilot.leads(contender, cell)))
                .filter(contender -> !givenUp.containsKey(new Entry(contender, cell)))
                .toList();
    }

    /** Starts the JVM and has it load JMH, on a pass of one request. */
    private void wake(Heat heat, Contender contender, Cell cell) throws IOException, InterruptedException, RunFailed {
        try {
            heat.ask(contender, Schedule.token(cell, 1), PassBenchmark::shot);
        } catch (NotMeasured e) {
            // Each cell finds out for itself.
        }
    }

    private void time(Heat heat, List<Contender> present, Cell cell, int start)
            throws IOException, InterruptedException, RunFailed {
        if (start == 0) {
            for (Contender contender : present) {
                attempt(contender, cell, next -> runPilot(heat, next, begin(next, cell, start)));
            }
        } else {
            heat.together(
                    present,
                    contender ->
                            attempt(contender, cell, next -> heat.ask(next, begin(next, cell, start), Trial::warmUp)));
        }
        Map<Contender, List<Timing.Sample>> samples = new HashMap<>();
        List<Contender> order = new ArrayList<>(present);
        for (int round = 0; !order.isEmpty(); round++) {
            int done = round;
            order.removeIf(
                    contender -> givenUp.containsKey(new Entry(contender, cell)) || done >= rounds(contender, cell));
            for (Contender contender : order) {
                attempt(
                        contender,
                        cell,
                        next -> samples.computeIfAbsent(next, none -> new ArrayList<>())
                                .add(heat.ask(next, step(next, cell), PassBenchmark::shot)));
            }
            // Going back and forth cancels a steady drift.
            Collections.reverse(order);
        }
        samples.forEach((contender, taken) -> {
            if (!taken.isEmpty()) {
                forks.computeIfAbsent(new Entry(contender, cell), none -> new ArrayList<>())
                        .add(new Timing.Fork(taken));
            }
        });
    }

    private Step begin(Contender contender, Cell cell, int start) {
        progress.step(cell.workload() + ", start " + (start + 1) + ": " + contender.id());
        return step(contender, cell);
    }

    /** Leaders and others differ only in their number of rounds, which is no concern of their JVMs. */
    private Step step(Contender contender, Cell cell) {
        return schedule.timing(contender, cell, true);
    }

    /** The first start's warm-up serves as the pilot, and so has the machine to itself. */
    private void runPilot(Heat heat, Contender contender, Step step)
            throws IOException, InterruptedException, RunFailed {
        double nanos = heat.ask(contender, step, trial -> {
            HeapFit.require(trial);
            return trial.warmUp();
        });
        if (schedule.isHeadline(step.cell()) && step.effort().settles() && nanos < WHOLE_PILOT_BELOW_NANOS) {
            nanos = (double) heat.ask(contender, step, PassBenchmark::shot).nanos();
        }
        pilot.record(contender, step.cell(), nanos);
    }

    private int rounds(Contender contender, Cell cell) {
        return schedule.timing(contender, cell, pilot.leads(contender, cell))
                .effort()
                .rounds(pilot.nanos(contender, cell));
    }

    private void attempt(Contender contender, Cell cell, Heat.Work work)
            throws IOException, InterruptedException, RunFailed {
        try {
            work.on(contender);
        } catch (NotMeasured e) {
            givenUp.put(new Entry(contender, cell), e.reason());
        }
    }

    /** Where a contender gave up even once, it has no timing: the starts that did finish would be only the lucky ones. */
    List<Timing> timings(List<Contender> order) {
        return entries(order).stream()
                .filter(entry -> forks.containsKey(entry) && !givenUp.containsKey(entry))
                .map(entry ->
                        new Timing(entry.contender().id(), entry.cell(), forks.getOrDefault(entry, List.of()), true))
                .toList();
    }

    List<Skipped> skipped(List<Contender> order) {
        return entries(order).stream()
                .filter(givenUp::containsKey)
                .map(entry -> new Skipped(
                        entry.contender().id(), Names.of(Measure.TIME), entry.cell(), givenUp.getOrDefault(entry, "")))
                .toList();
    }

    private List<Entry> entries(List<Contender> order) {
        return schedule.timedCells().stream()
                .flatMap(cell -> order.stream().map(contender -> new Entry(contender, cell)))
                .toList();
    }
}

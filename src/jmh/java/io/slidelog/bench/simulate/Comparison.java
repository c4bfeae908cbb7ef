package io.slidelog.bench.simulate;

import io.slidelog.bench.page.Page;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Every candidate in the chosen scenarios, as text and as a page. Each verdict is computed from the runs. */
public final class Comparison {
    private final Setup setup;
    private final Map<Scenario, List<Run>> runs = new LinkedHashMap<>();

    private record Section(String id, String title, String description, List<String> phases, List<Row> rows) {}

    private record Row(String limiter, List<Cell> cells) {}

    private record Cell(double goodput, double p99, double rejected, boolean goodputMet, boolean p99Met) {}

    /** How the default fared in one phase, and who did better. */
    private record Verdict(String where, String score, boolean met, List<String> beatenBy) {}

    private record Chart(
            String id,
            List<@Nullable Double> workers,
            List<@Nullable Double> attainable,
            List<@Nullable Double> p99Target,
            List<Series> series) {}

    private record Series(
            String name, List<@Nullable Double> limit, List<@Nullable Double> goodput, List<@Nullable Double> p99) {}

    private Comparison(Setup setup) {
        this.setup = setup;
    }

    /** Runs the scenarios. The result depends on the arguments alone. */
    public static Comparison simulate(Setup setup, List<Scenario> scenarios) {
        Comparison comparison = new Comparison(setup);
        for (Scenario scenario : scenarios) {
            comparison.runs.put(
                    scenario,
                    Arrays.stream(Candidate.values())
                            .parallel()
                            .map(candidate -> Simulation.run(setup, scenario, candidate))
                            .toList());
        }
        return comparison;
    }

    /** Prints a table for each scenario, and where the default misses its target. */
    public void print(PrintWriter console) {
        console.println("Goodput as a share of what was attainable, and p99 as a multiple of the unloaded p99.");
        runs.forEach((scenario, all) -> {
            console.printf(Locale.ROOT, "%n%-30s", scenario.title());
            scenario.phases().forEach(phase -> console.printf(Locale.ROOT, "%16s", phase.name()));
            for (Run run : all) {
                console.printf(Locale.ROOT, "%n  %-28s", run.candidate().label());
                for (Scenario.Phase phase : scenario.phases()) {
                    Run.Score score = run.score(phase);
                    console.printf(Locale.ROOT, "%8.0f%% %5.2fx", 100 * score.goodput(), score.p99());
                }
            }
            console.println();
        });
        List<Verdict> verdicts = verdicts();
        List<Verdict> misses = verdicts.stream().filter(verdict -> !verdict.met).toList();
        console.printf(
                Locale.ROOT,
                "%nThe default meets its target (90%% goodput, 2x p99) in %d of %d phases.%n",
                verdicts.size() - misses.size(),
                verdicts.size());
        misses.forEach(miss -> console.println("  Missed: " + miss.where + ": " + miss.score));
        console.flush();
    }

    /** The page, with a table of these timings if there are any. */
    public String html(List<Speed.Row> timings) throws IOException {
        String scenarios = runs.size() == Scenario.values().length
                ? ""
                : runs.keySet().stream().map(Scenario::id).collect(Collectors.joining(",", " --scenario ", ""));
        Map<String, Object> model = Map.of(
                "setup",
                setup,
                "command",
                "simulate " + setup.flags() + scenarios + (timings.isEmpty() ? "" : " --speed"),
                "unloadedP99Millis",
                setup.unloadedP99Nanos() / 1e6,
                "timeoutMillis",
                setup.timeoutNanos() / 1_000_000,
                "bounds",
                List.of(Setup.MIN_LIMIT, Setup.INITIAL_LIMIT, Setup.MAX_LIMIT),
                "verdicts",
                verdicts(),
                "sections",
                runs.keySet().stream().map(this::section).toList(),
                "timings",
                timings,
                "jvm",
                "Java " + Runtime.version() + ", " + Runtime.getRuntime().availableProcessors() + " cores");
        Map<String, Object> data = new LinkedHashMap<>();
        data.put("stepSeconds", setup.stepSeconds());
        data.put("charts", runs.keySet().stream().map(this::chart).toList());
        return Page.render(Comparison.class, "simulate", "Adaptive concurrency limits", model, data);
    }

    private List<Run> runsOf(Scenario scenario) {
        return runs.getOrDefault(scenario, List.of());
    }

    private List<Verdict> verdicts() {
        List<Verdict> verdicts = new ArrayList<>();
        runs.forEach((scenario, all) -> {
            Run ours = all.stream()
                    .filter(run -> run.candidate() == Candidate.VEGAS)
                    .findFirst()
                    .orElseThrow();
            for (Scenario.Phase phase : scenario.phases()) {
                Run.Score score = ours.score(phase);
                List<String> beatenBy = all.stream()
                        .filter(run -> run.score(phase).beats(score))
                        .map(run -> run.candidate().label() + " (" + describe(run.score(phase)) + ")")
                        .toList();
                String where = scenario.title() + (scenario.phases().size() > 1 ? ", " + phase.name() : "");
                verdicts.add(new Verdict(where, describe(score), score.meetsTarget(), beatenBy));
            }
        });
        return verdicts;
    }

    private Section section(Scenario scenario) {
        List<Row> rows = runsOf(scenario).stream()
                .map(run -> new Row(
                        run.candidate().label(),
                        scenario.phases().stream()
                                .map(run::score)
                                .map(Comparison::cell)
                                .toList()))
                .toList();
        List<String> phases = scenario.phases().stream()
                .map(phase -> String.format(
                        Locale.ROOT,
                        "%s, %.0f to %.0f s",
                        phase.name(),
                        phase.from() * setup.stepSeconds(),
                        phase.to() * setup.stepSeconds()))
                .toList();
        return new Section(scenario.id(), scenario.title(), scenario.description(), phases, rows);
    }

    private Chart chart(Scenario scenario) {
        return new Chart(
                scenario.id(),
                points(step -> scenario.workers(setup, step)),
                points(step ->
                        Math.min(scenario.capacityPerSecond(setup, step), scenario.offeredPerSecond(setup, step))),
                points(step -> Run.P99_TARGET * setup.unloadedP99Nanos() * scenario.slowdown(step) / 1e6),
                runsOf(scenario).stream()
                        .map(run -> new Series(
                                run.candidate().label(),
                                points(run::limit),
                                points(run::goodputPerSecond),
                                points(run::p99Millis)))
                        .toList());
    }

    private static Cell cell(Run.Score score) {
        return new Cell(
                score.goodput(),
                score.p99(),
                score.rejected(),
                score.goodput() >= Run.GOODPUT_TARGET,
                score.p99() <= Run.P99_TARGET);
    }

    private static String describe(Run.Score score) {
        return String.format(Locale.ROOT, "%.0f%%, %.2fx", 100 * score.goodput(), score.p99());
    }

    /** A value for each step, to two decimals; null leaves a gap in the line. */
    private static List<@Nullable Double> points(IntToDoubleFunction value) {
        List<@Nullable Double> points = new ArrayList<>();
        IntStream.range(0, Scenario.STEPS)
                .mapToDouble(value)
                .forEach(point -> points.add(Double.isNaN(point) ? null : Math.rint(100 * point) / 100));
        return points;
    }
}

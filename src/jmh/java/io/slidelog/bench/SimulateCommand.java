package io.slidelog.bench;

import io.slidelog.bench.page.Output;
import io.slidelog.bench.simulate.Dependency;
import io.slidelog.bench.simulate.Scenario;
import io.slidelog.bench.simulate.SimulationReport;
import io.slidelog.bench.simulate.Speed;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.openjdk.jmh.runner.RunnerException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "simulate",
        description = "Compares adaptive concurrency limiters, ours and Netflix's, in virtual time.",
        sortOptions = false)
@SuppressWarnings("FieldCanBeFinal") // picocli sets them.
final class SimulateCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Option(
            names = "--scenario",
            split = ",",
            paramLabel = "NAME",
            description = "Any of steady, halves, burst, drift, sparse, shared and fleet. Default: all.")
    private List<String> scenarios = new ArrayList<>();

    @Option(
            names = "--workers",
            paramLabel = "N",
            description = "Calls the dependency serves at once. Default: ${DEFAULT-VALUE}.")
    private int workers = 32;

    @Option(
            names = "--latency",
            paramLabel = "MS",
            description = "Its mean service time in milliseconds. Default: ${DEFAULT-VALUE}.")
    private int latencyMillis = 20;

    @Option(
            names = "--spread",
            paramLabel = "SIGMA",
            description = "How service times vary: the sigma of a log-normal, from 0 to 1. Default: ${DEFAULT-VALUE}.")
    private double spread = 0.5;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "The same seed gives the same page. Default: ${DEFAULT-VALUE}.")
    private long seed = 1;

    @Option(names = "--speed", description = "Also time acquire-and-complete under JMH, for about 30 s a fork.")
    private boolean speed;

    @Option(
            names = "--forks",
            paramLabel = "N",
            description = "JVMs for each limiter under --speed. Default: ${DEFAULT-VALUE}.")
    private int forks = 3;

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            description = "Where to write simulate.html. Default: ${DEFAULT-VALUE}.")
    private Path out = Path.of("results", "latest");

    @Override
    public Integer call() throws IOException, RunnerException {
        Dependency dependency = new Dependency(seed, workers, latencyMillis, spread);
        List<Scenario> chosen = scenarios.isEmpty()
                ? List.of(Scenario.values())
                : scenarios.stream().map(Scenario::named).distinct().toList();
        Speed benchmark = new Speed(forks);
        if (Files.isRegularFile(out)) {
            throw new IllegalArgumentException("--out must be a folder, but " + out + " is a file");
        }
        Path page = Files.createDirectories(out).resolve("simulate.html");
        PrintWriter console = spec.commandLine().getOut();

        SimulationReport report = SimulationReport.simulate(dependency, chosen);
        report.print(console);
        List<Speed.Row> timings = speed ? benchmark.measure(console) : List.of();
        Output.write(page, report.html(timings));
        console.println("Wrote " + page);
        console.flush();
        return ExitCode.OK;
    }
}

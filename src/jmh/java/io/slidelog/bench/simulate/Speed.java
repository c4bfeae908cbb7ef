package io.slidelog.bench.simulate;

import io.slidelog.bench.page.Entry;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.results.Estimate;
import io.slidelog.internal.Arguments;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link PermitBenchmark} on one thread and on two, a fork of each limiter in turn, since machines drift. */
public final class Speed {
    private static final List<SimulatedLimiter> TIMED = List.of(
            SimulatedLimiter.VEGAS,
            SimulatedLimiter.GRADIENT2,
            SimulatedLimiter.AIMD,
            SimulatedLimiter.NETFLIX_VEGAS,
            SimulatedLimiter.NETFLIX_VEGAS_WINDOWED,
            SimulatedLimiter.NETFLIX_GRADIENT2,
            SimulatedLimiter.NETFLIX_AIMD);

    private final int forks;

    /**
     * One limiter's time.
     *
     * @param limiter its name
     * @param threads how many threads shared it
     * @param nanos an acquire and a completion, as each thread sees them
     * @param ratio its time over that of Netflix's fastest with as many threads
     * @param remark why the ratio should not be trusted; empty if it can be
     */
    public record Row(String limiter, int threads, Estimate nanos, double ratio, String remark) {}

    /** Plans to time each limiter in this many JVMs. */
    public Speed(int forks) {
        this.forks = (int) Arguments.inRange("--forks", forks, 1, 100);
    }

    /** Measures, printing progress and then the rows. */
    public List<Row> measure(PrintWriter console) throws RunnerException {
        List<Row> rows = new ArrayList<>();
        for (int threads = 1; threads <= 2; threads++) {
            double[][] nanos = new double[TIMED.size()][forks];
            for (int fork = 0; fork < forks; fork++) {
                console.println("Timing on " + threads + (threads == 1 ? " thread" : " threads") + ", fork "
                        + (fork + 1) + " of " + forks);
                console.flush();
                for (int i = 0; i < TIMED.size(); i++) {
                    nanos[i][fork] = run(options(TIMED.get(i), threads));
                }
            }
            rows.addAll(rows(threads, nanos, Runtime.getRuntime().availableProcessors()));
        }
        console.println();
        console.print(table(rows).terminal());
        return rows;
    }

    static Table table(List<Row> rows) {
        return Table.of(rows)
                .text("Limiter", Row::limiter)
                .number("Threads", row -> Words.count(row.threads))
                .number("Acquire and complete", row -> Words.nanos(row.nanos.mean()))
                .number(
                        "95% interval",
                        row -> row.nanos.hasInterval()
                                ? Words.nanos(row.nanos.low()) + " to " + Words.nanos(row.nanos.high())
                                : "")
                .column(
                        "Over Netflix's fastest",
                        Table.Kind.NUMBER,
                        row -> new Entry(Words.times(row.ratio)).noting(row.remark))
                .build();
    }

    static ChainedOptionsBuilder options(SimulatedLimiter candidate, int threads) {
        return new OptionsBuilder()
                .include(PermitBenchmark.class.getName() + (candidate.isNetflix() ? ".netflix" : ".slidelog"))
                .param("candidate", candidate.name())
                .threads(threads)
                .forks(1)
                .jvmArgs("-Xms256m", "-Xmx256m", "-XX:+UseG1GC")
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
    }

    static double run(ChainedOptionsBuilder options) throws RunnerException {
        return new Runner(options.build()).runSingle().getPrimaryResult().getScore();
    }

    /** From each timed limiter's score in each fork. */
    static List<Row> rows(int threads, double[][] nanos, int cores) {
        Estimate rival = TIMED.stream()
                .filter(SimulatedLimiter::isNetflix)
                .map(candidate -> Estimate.of(nanos[TIMED.indexOf(candidate)]))
                .min(Comparator.comparingDouble(Estimate::mean))
                .orElseThrow();
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < TIMED.size(); i++) {
            Estimate time = Estimate.of(nanos[i]);
            String remark = "";
            if (threads > cores) {
                remark = "more threads than cores";
            } else if (!TIMED.get(i).isNetflix() && time.overlaps(rival)) {
                remark = time.hasInterval() ? "within noise" : "one fork: noise unknown";
            }
            rows.add(new Row(TIMED.get(i).label(), threads, time, time.mean() / rival.mean(), remark));
        }
        return rows;
    }
}

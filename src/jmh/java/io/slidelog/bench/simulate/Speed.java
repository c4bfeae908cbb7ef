package io.slidelog.bench.simulate;

import io.slidelog.bench.results.Estimate;
import io.slidelog.internal.Arguments;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs {@link PermitBenchmark} on one thread and on two, a fork of each limiter in turn, since machines drift. */
public final class Speed {
    private static final List<Candidate> TIMED = List.of(
            Candidate.VEGAS,
            Candidate.GRADIENT2,
            Candidate.AIMD,
            Candidate.NETFLIX_VEGAS,
            Candidate.NETFLIX_VEGAS_WINDOWED,
            Candidate.NETFLIX_GRADIENT2,
            Candidate.NETFLIX_AIMD);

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
        console.printf(
                Locale.ROOT, "%n%-28s %7s %9s %21s%n", "Acquire and complete", "threads", "ns", "x Netflix's fastest");
        for (Row row : rows) {
            console.printf(
                    Locale.ROOT,
                    "%-28s %7d %9.1f %21.2f  %s%n",
                    row.limiter,
                    row.threads,
                    row.nanos.mean(),
                    row.ratio,
                    row.remark);
        }
        return rows;
    }

    static ChainedOptionsBuilder options(Candidate candidate, int threads) {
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
                .filter(Candidate::isNetflix)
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

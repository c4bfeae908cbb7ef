package io.slidelog.bench.measure;

import io.slidelog.bench.contender.Subject;
import io.slidelog.bench.results.Timing;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Times one pass over a cell's requests, from its starting state, as a JMH single shot.
 *
 * <p>A loop boxed by time would lie here: a limiter fills up, and the loop drifts into timing refusals. So would a heap
 * that still held the limiter before, hence the collection in the set-up. The JVM that this runs in is already a fork
 * for one contender, so JMH is told not to fork again; that lets it take turns with the other contenders' JVMs.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class PassBenchmark {
    /** JMH builds this class itself and passes only strings, so the trial and the counts go through these. */
    private static volatile @Nullable Trial current;

    private static volatile @Nullable Counts counted;

    private final Trial trial;
    private @Nullable Subject subject;
    private Map<Long, Long> allocatedBefore = Map.of();
    private long gcMillisBefore;
    private long admitted;

    private record Counts(long admitted, long allocatedBytes, long gcMillis) {}

    /** For JMH. */
    public PassBenchmark() {
        trial = Objects.requireNonNull(current, "start this benchmark with the run command");
    }

    /** Builds the starting state, off the clock. */
    @Setup(Level.Iteration)
    public void prepare() {
        subject = trial.prepare(trial.chunks);
        gcMillisBefore = Jvm.gcMillis();
        allocatedBefore = Jvm.allocated();
    }

    /** The timed part. */
    @Benchmark
    public void pass() {
        admitted = trial.run(Objects.requireNonNull(subject), trial.chunks);
    }

    /** Reads the counters and lets the limiter go, off the clock. */
    @TearDown(Level.Iteration)
    public void count() {
        counted = new Counts(admitted, Jvm.allocatedSince(allocatedBefore), Jvm.gcMillis() - gcMillisBefore);
        Objects.requireNonNull(subject).close();
        subject = null;
    }

    /** Takes one sample. */
    static Timing.Sample shot(Trial trial) throws RunnerException {
        current = trial;
        try {
            Runner jmh = new Runner(new OptionsBuilder()
                    .include(PassBenchmark.class.getName())
                    .forks(0)
                    .warmupIterations(0)
                    .measurementIterations(1)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build());
            long nanos = (long) jmh.runSingle().getPrimaryResult().getScore();
            Counts counts = Objects.requireNonNull(counted);
            return new Timing.Sample(nanos, counts.admitted(), counts.allocatedBytes(), counts.gcMillis());
        } finally {
            current = null;
        }
    }
}

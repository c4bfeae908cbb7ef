package io.slidelog.bench.measure;

import com.google.common.base.Throwables;
import io.slidelog.bench.contender.Entrant;
import io.slidelog.bench.contender.Registry;
import io.slidelog.bench.contender.UserJars;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Skipped;
import io.slidelog.bench.workload.KeyStreams;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.runner.RunnerException;

/** The main class of a measuring JVM. It takes its orders from a {@link Mailbox} and leaves each step's outcome there. */
final class Worker {
    /** What a failed JVM leaves in its mailbox: a stack trace. */
    static final String FAILURE = "failure";

    /**
     * One JVM's work.
     *
     * @param userClass the contender's class if it is from {@code jars}
     * @param headline the workload whose profiles carry no prefix
     */
    record Orders(Job job, @Nullable String userClass, List<String> jars, long seed, String headline)
            implements Serializable {}

    /** What a JVM with the run's flags turns out to be. */
    record Facts(String collector, long heapBytes) implements Serializable {}

    private Worker() {}

    /** Takes the mailbox's folder. With no orders there, it reports its {@link Facts}. */
    public static void main(String[] args) throws IOException {
        endWithParent();
        Mailbox mailbox = new Mailbox(Path.of(args[0]));
        int status = 1;
        try {
            if (mailbox.has(Mailbox.ORDERS)) {
                work(mailbox.take(Mailbox.ORDERS, Orders.class), mailbox);
            } else {
                mailbox.put(Mailbox.FACTS, facts());
            }
            status = 0;
        } catch (Throwable e) {
            mailbox.put(FAILURE, Throwables.getStackTraceAsString(origin(e)));
        } finally {
            // Not exit: a contender's threads and hooks must not keep this JVM alive.
            Runtime.getRuntime().halt(status);
        }
    }

    /** The parent never writes to standard input, so it ends only when the parent does, however that dies. */
    private static void endWithParent() {
        Thread watch = new Thread(
                () -> {
                    try {
                        System.in.transferTo(OutputStream.nullOutputStream());
                    } catch (IOException e) {
                        // A broken pipe says the same.
                    }
                    Runtime.getRuntime().halt(1);
                },
                "parent-watch");
        watch.setDaemon(true);
        watch.start();
    }

    private static Facts facts() {
        String collector = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .map(GarbageCollectorMXBean::getName)
                .map(name -> switch (name) {
                    case "Copy", "MarkSweepCompact" -> "Serial";
                    default -> name.replaceFirst(" .*", "").replace("PS", "Parallel");
                })
                .distinct()
                .collect(Collectors.joining(", "));
        return new Facts(collector, Runtime.getRuntime().maxMemory());
    }

    private static void work(Orders orders, Mailbox mailbox) throws IOException, RunnerException {
        Job job = orders.job();
        try (UserJars jars = new UserJars(orders.jars().stream().map(Path::of).toList())) {
            Entrant entrant = orders.userClass() != null
                    ? jars.load(orders.userClass())
                    : Registry.builtIn().stream()
                            .filter(builtIn -> builtIn.id().equals(job.contender()))
                            .findFirst()
                            .orElseThrow();
            KeyStreams streams = new KeyStreams(orders.seed(), mailbox.get(Mailbox.TRACE, long[].class));
            for (int i = 0; i < job.steps().size(); i++) {
                Step step = job.steps().get(i);
                List<?> outcome;
                try (Trial trial = new Trial(entrant, step, streams)) {
                    outcome = measure(step, trial, mailbox.folder(), orders.headline());
                } catch (RuntimeException | RunnerException e) {
                    if (!(origin(e) instanceof NotMeasured skip)) {
                        throw e;
                    }
                    outcome = notMeasured(job.contender(), step, String.valueOf(skip.getMessage()));
                }
                mailbox.put(Mailbox.outcome(i), outcome);
            }
        }
    }

    private static List<?> measure(Step step, Trial trial, Path folder, String headline)
            throws IOException, RunnerException {
        return switch (step.measure()) {
            case TIME -> List.of(PassBenchmark.measure(trial));
            case AUDIT -> List.of(Auditor.measure(trial));
            case LATENCY -> List.of(LatencyMeter.measure(trial));
            case PAUSE -> List.of(PauseMeter.measure(trial));
            case MEMORY -> List.of(MemoryMeter.measure(trial));
            case PROFILE ->
                Profiler.measure(trial, folder, step.cell().workload().equals(headline));
            case REDIS -> throw new IllegalArgumentException("Redis is not measured for each contender");
        };
    }

    /** The outcome of a step that was given up. */
    static List<?> notMeasured(String contender, Step step, String reason) {
        return step.measure() == Measure.PROFILE
                ? Profiler.missing(contender, step, reason)
                : List.of(new Skipped(contender, Names.of(step.measure()), step.cell(), reason));
    }

    /** The failure itself, from under the wrappers of JMH and the thread pools. */
    private static Throwable origin(Throwable failure) {
        if (failure instanceof RunnerException && failure.getCause() != null) {
            Throwable[] failures = failure.getCause().getSuppressed();
            return origin(failures.length > 0 ? failures[0] : failure.getCause());
        }
        return failure instanceof Dispatcher.TaskFailed && failure.getCause() != null
                ? origin(failure.getCause())
                : failure;
    }
}

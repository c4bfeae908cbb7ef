package io.slidelog.bench.measure;

import io.slidelog.bench.results.Names;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Starts measuring JVMs, one at a time, and collects what they leave. */
final class Launcher {
    /** The status of a JVM that {@code -XX:+ExitOnOutOfMemoryError} ended. */
    private static final int OUT_OF_MEMORY = 3;

    /** A JVM that overruns its time by this much is stuck in a contender. */
    private static final long GRACE_SECONDS = 900;

    private static final int LOG_LINES = 20;

    private final Plan plan;
    private final Mailbox mailbox;
    private final Path log;

    Launcher(Plan plan, Path scratch) throws IOException {
        this.plan = plan;
        mailbox = new Mailbox(scratch);
        log = scratch.resolve("jvm.log");
        mailbox.put(Mailbox.TRACE, plan.streams().trace());
    }

    /** Tries the JVM's flags, before any work depends on them. */
    Worker.Facts facts() throws IOException, InterruptedException, RunFailed {
        if (start(List.of(), GRACE_SECONDS, "the first JVM") != 0 || !mailbox.has(Mailbox.FACTS)) {
            throw new IllegalArgumentException("a JVM does not start with " + String.join(" ", plan.jvmArguments())
                    + ", so check --heap, --gc and --jvm-arg: " + String.join(" ", logTail()));
        }
        return mailbox.take(Mailbox.FACTS, Worker.Facts.class);
    }

    /**
     * Carries out a job, and returns an outcome for each step. A step that runs out of memory is not measured, and those
     * after it get a new JVM.
     */
    List<List<?>> run(Job job) throws IOException, InterruptedException, RunFailed {
        mailbox.put(
                Mailbox.ORDERS,
                new Worker.Orders(
                        job,
                        plan.userClasses().get(job.contender()),
                        plan.jars().stream().map(Path::toString).toList(),
                        plan.streams().seed(),
                        Names.of(plan.headline())));
        // Without this, samples in inlined code are charged to the nearest safepoint.
        List<String> flags = job.profiles()
                ? List.of(
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:+DebugNonSafepoints",
                        "--enable-native-access=ALL-UNNAMED")
                : List.of();
        int status = start(flags, GRACE_SECONDS + 4 * (long) job.nominalSeconds(), job.contender());
        List<List<?>> outcomes = new ArrayList<>();
        while (mailbox.has(Mailbox.outcome(outcomes.size()))) {
            outcomes.add(mailbox.take(Mailbox.outcome(outcomes.size()), List.class));
        }
        if (outcomes.size() < job.steps().size()) {
            Step step = job.steps().get(outcomes.size());
            outcomes.add(Worker.notMeasured(job.contender(), step, excuse(job, step, status)));
            List<Step> rest = job.steps().subList(outcomes.size(), job.steps().size());
            if (!rest.isEmpty()) {
                outcomes.addAll(run(new Job(job.contender(), List.copyOf(rest))));
            }
        }
        return outcomes;
    }

    /** Why a JVM ended in this step, if the run can go on without it. */
    private String excuse(Job job, Step step, int status) throws IOException, RunFailed {
        String where = job.contender() + " failed in " + Names.of(step.measure()) + " of "
                + step.cell().workload() + ": ";
        if (mailbox.has(Worker.FAILURE)) {
            throw new RunFailed(
                    where + mailbox.take(Worker.FAILURE, String.class).strip());
        }
        List<String> tail = logTail();
        if (status == OUT_OF_MEMORY && tail.stream().anyMatch(line -> line.contains("OutOfMemoryError"))) {
            return "it ran out of memory";
        }
        if (step.measure() == Measure.PROFILE && tail.stream().anyMatch(line -> line.contains("A fatal error"))) {
            return "the JVM crashed under the profiler";
        }
        throw new RunFailed(where + "its JVM ended with status " + status
                + tail.stream().map(line -> "\n" + line).collect(Collectors.joining()));
    }

    private int start(List<String> flags, long timeoutSeconds, String who)
            throws IOException, InterruptedException, RunFailed {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(plan.jvmArguments());
        command.addAll(flags);
        command.addAll(List.of(
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:ErrorFile=" + mailbox.folder().resolve("crash.log"),
                "-Djava.io.tmpdir=" + mailbox.folder(),
                "-Djdk.virtualThreadScheduler.parallelism=" + plan.mostThreads(),
                "-Djmh.ignoreLock=true",
                "-Djmh.blackhole.autoDetect=false",
                "-cp",
                System.getProperty("java.class.path"),
                Worker.class.getName(),
                mailbox.folder().toString()));
        Process jvm = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            if (!jvm.waitFor(timeoutSeconds, TimeUnit.SECONDS)) {
                throw new RunFailed(who + " did not finish within " + timeoutSeconds + " s");
            }
            return jvm.exitValue();
        } finally {
            jvm.destroyForcibly();
        }
    }

    private List<String> logTail() throws IOException {
        List<String> lines = new String(Files.readAllBytes(log), StandardCharsets.UTF_8)
                .lines()
                .filter(line -> !line.isBlank())
                .toList();
        return lines.subList(Math.max(0, lines.size() - LOG_LINES), lines.size());
    }
}

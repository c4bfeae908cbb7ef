package io.slidelog.bench.measure;

import io.slidelog.bench.contender.Subject;
import io.slidelog.bench.plan.Step;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import one.profiler.AsyncProfiler;

/**
 * Runs async-profiler around the same work that a sample times, and stops it for each set-up and forced collection.
 *
 * <p>Once async-profiler has traced locks, it goes on recording waits for them into every later profile. So the lock
 * profile comes last, and each cell needs a JVM of its own.
 */
final class Profiler {
    /**
     * For a JVM that takes profiles. Without the first two, a sample in inlined code goes to the nearest safepoint. Even
     * with them, about half of a skip list's search is charged to the method that it was inlined into, so it is kept apart.
     * The call costs a few nanoseconds, and the search a microsecond.
     */
    static final List<String> JVM_FLAGS = List.of(
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:+DebugNonSafepoints",
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=dontinline,java.util.concurrent.ConcurrentSkipListMap::doGet",
            "--enable-native-access=ALL-UNNAMED");

    /** Perf events first, then the timers that need no permission. */
    private static final List<String> CPU_EVENTS = List.of("cpu-clock", "ctimer", "itimer");

    /** Allocation and contention look the same all through a pass, so a part of it will do. */
    private static final int PART_CHUNKS = 200;

    private static final int PASSES_BEFORE_EMPTY = 3;
    private static final double LONGEST_SECONDS = 30;

    private static final AtomicBoolean USED = new AtomicBoolean();

    private final Trial trial;
    private final AsyncProfiler profiler;
    private final Path folder;
    private final String prefix;

    private Profiler(Trial trial, AsyncProfiler profiler, Path folder, String prefix) {
        this.trial = trial;
        this.profiler = profiler;
        this.folder = folder;
        this.prefix = prefix;
    }

    /**
     * Writes the three profiles under {@code folder}. The effort's {@code minSamples} is for the CPU profile.
     *
     * @param headline whether the files' names leave the workload out
     */
    static List<Profile> measure(Trial trial, Path folder, boolean headline) throws IOException {
        AsyncProfiler profiler;
        try {
            profiler = AsyncProfiler.getInstance();
        } catch (LinkageError | RuntimeException e) {
            String cause = String.valueOf(e.getMessage()).replace(System.getProperty("java.io.tmpdir"), "");
            throw new NotMeasured("async-profiler could not be loaded: " + cause);
        }
        HeapFit.require(trial);
        if (USED.getAndSet(true)) {
            throw new IllegalStateException("a second cell's profiles would hold lock events: give it a new JVM");
        }
        trial.warmUp();
        Profiler session = new Profiler(trial, profiler, folder, headline ? "" : trial.cell.workload() + "-");
        List<Profile> profiles = new ArrayList<>();
        for (Profile.Kind kind : Profile.Kind.values()) {
            profiles.add(session.take(kind));
        }
        return profiles;
    }

    /** The entries of profiles that were not taken. */
    static List<Profile> missing(String contender, Step step, String reason) {
        return Arrays.stream(Profile.Kind.values())
                .map(kind -> new Profile(
                        contender,
                        step.cell().workload(),
                        step.cell().threads(),
                        kind,
                        Names.of(kind),
                        0,
                        null,
                        reason))
                .toList();
    }

    private Profile take(Profile.Kind kind) throws IOException {
        String refusal = "";
        for (String event : kind == Profile.Kind.CPU ? CPU_EVENTS : List.of(Names.of(kind))) {
            String options =
                    switch (kind) {
                        case CPU -> "event=" + event + ",interval=500us";
                        case ALLOC -> "alloc=32k";
                        case LOCK -> "lock=1us";
                    };
            try {
                profiler.execute("start," + options);
                profiler.stop();
            } catch (IllegalStateException | IllegalArgumentException e) {
                refusal = e.getMessage();
                continue;
            }
            return store(kind, event, sample(kind, options));
        }
        return empty(kind, Names.of(kind), "async-profiler could not start: " + refusal);
    }

    private Stacks sample(Profile.Kind kind, String options) throws IOException {
        boolean cpu = kind == Profile.Kind.CPU;
        var chunks = cpu ? trial.chunks : trial.first(PART_CHUNKS);
        long start = System.nanoTime();
        for (int passes = 0; wantsMore(cpu, passes, (System.nanoTime() - start) / 1e9); passes++) {
            try (Subject subject = trial.prepare(chunks)) {
                profiler.execute((passes == 0 ? "start," : "resume,") + options);
                try {
                    trial.run(subject, chunks);
                } finally {
                    profiler.stop();
                }
            }
        }
        return Stacks.parse(profiler.execute("collapsed,samples,simple"), !cpu);
    }

    private boolean wantsMore(boolean cpu, int passes, double seconds) {
        if (passes == 0 || seconds < trial.effort.seconds() / Profile.Kind.values().length) {
            return true;
        }
        return cpu
                ? profiler.getSamples() < trial.effort.minSamples() && seconds < LONGEST_SECONDS
                : profiler.getSamples() == 0 && passes < PASSES_BEFORE_EMPTY;
    }

    private Profile store(Profile.Kind kind, String event, Stacks stacks) throws IOException {
        if (stacks.samples() == 0) {
            return empty(
                    kind,
                    event,
                    switch (kind) {
                        case CPU -> "the profiler took no samples";
                        case ALLOC -> "too little was allocated for a single sample";
                        case LOCK ->
                            "no thread was seen waiting for a monitor or a ReentrantLock; a StampedLock cannot be seen";
                    });
        }
        String path = "flame/" + trial.contender + "/" + prefix + Names.of(kind) + ".collapsed";
        Files.createDirectories(folder.resolve("flame").resolve(trial.contender));
        Files.writeString(folder.resolve(path), stacks.collapsed());
        return new Profile(
                trial.contender,
                trial.cell.workload(),
                trial.cell.threads(),
                kind,
                event,
                stacks.samples(),
                path,
                null);
    }

    private Profile empty(Profile.Kind kind, String event, String reason) {
        return new Profile(trial.contender, trial.cell.workload(), trial.cell.threads(), kind, event, 0, null, reason);
    }
}

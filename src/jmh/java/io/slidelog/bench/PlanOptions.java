package io.slidelog.bench;

import io.slidelog.Limit;
import io.slidelog.bench.accesslog.AccessLog;
import io.slidelog.bench.accesslog.LogOptions;
import io.slidelog.bench.contender.Entrant;
import io.slidelog.bench.contender.Registry;
import io.slidelog.bench.contender.UserJars;
import io.slidelog.bench.measure.Machine;
import io.slidelog.bench.plan.Heaps;
import io.slidelog.bench.plan.JvmChoice;
import io.slidelog.bench.plan.Measure;
import io.slidelog.bench.plan.Plan;
import io.slidelog.bench.plan.Preset;
import io.slidelog.bench.plan.Question;
import io.slidelog.bench.results.Cell.Call;
import io.slidelog.bench.results.Cell.Dispatch;
import io.slidelog.bench.results.Cell.KeyType;
import io.slidelog.bench.results.Cell.Sweep;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.workload.Workload;
import io.slidelog.bench.workload.WorkloadKeys;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of {@code run} that say what to measure. Values arrive as text, so that every error lists what is valid. */
final class PlanOptions {
    private static final int MAX_REQUESTS = 10_000_000;
    private static final int MAX_THREADS = 1_024;
    private static final long MIN_HEAP = 64L << 20;

    @Option(names = "--preset", paramLabel = "NAME", description = "smoke, standard (the default), extended or full.")
    private String preset = "standard";

    @Option(
            names = "--designs",
            split = ",",
            paramLabel = "NAME",
            description = "Designs, peers and baselines, such as lock-free,bucket4j,floor. Default: all.")
    private @Nullable List<String> designs;

    @Option(names = "--jar", paramLabel = "FILE", description = "A jar with a limiter of your own, or its libraries.")
    private List<Path> jars = new ArrayList<>();

    @Option(
            names = "--workloads",
            split = ",",
            paramLabel = "NAME",
            description =
                    "uniform, returning, regulars, web, steady, zipf, hot, hot-open, churn, presized, flood, trace."
                            + " The first is the headline.")
    private @Nullable List<String> workloads;

    @Option(
            names = "--calls",
            split = ",",
            paramLabel = "NAME",
            description = "try (the default), decide, weighted, hold. Each workload is run with each.")
    private @Nullable List<String> calls;

    @Option(
            names = "--key-types",
            split = ",",
            paramLabel = "NAME",
            description = "long (the default), string. Each workload is run with each.")
    private @Nullable List<String> keyTypes;

    @Option(names = "--trace", paramLabel = "LOG", description = "An access log whose clients are the workload.")
    private @Nullable Path trace;

    @Mixin
    private LogFlags logFlags = new LogFlags();

    @Option(
            names = "--dispatch",
            split = ",",
            paramLabel = "NAME",
            description =
                    "direct, tasks, virtual (JDK 21 or later). Default: direct in standard, else all that the JDK has.")
    private @Nullable List<String> dispatch;

    @Option(
            names = "--threads",
            split = ",",
            paramLabel = "N",
            description = "Default: all cores, and 1 as well outside standard.")
    private @Nullable List<String> threads;

    @Option(
            names = "--measures",
            split = ",",
            paramLabel = "NAME",
            description = "time, audit, latency, pause, memory, profile, redis. Default: all, but pause only in full,"
                    + " and redis not in standard.")
    private @Nullable List<String> measures;

    @Option(
            names = "--sweeps",
            split = ",",
            paramLabel = "NAME",
            description = "threads, keys, limit, pattern or none. Default: all in full, else none.")
    private @Nullable List<String> sweeps;

    @Option(names = "--requests", paramLabel = "N", description = "Per sample. Default: 1000000, and 20000 in smoke.")
    private @Nullable String requests;

    @Option(
            names = "--limit",
            paramLabel = "LIMIT",
            description = "Permits, or a limit such as 100/60s (the default). Repeat it for several windows at once.")
    private List<String> limits = new ArrayList<>();

    @Option(names = "--window", paramLabel = "TIME", description = "Such as 500ms or 60s (the default).")
    private @Nullable String window;

    @Option(names = "--seed", paramLabel = "N", description = "For the keys. Default: 42.")
    private long seed = 42;

    @Option(
            names = "--forks",
            paramLabel = "N",
            description = "Starts: JVMs for each timing, in place of the preset's.")
    private @Nullable String forks;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            description = "Measured time for each cell in each JVM, in place of the preset's.")
    private @Nullable String time;

    @Option(names = "--rate", paramLabel = "N", description = "Requests per second for latency. Default: 250000.")
    private String rate = "250000";

    @Option(
            names = "--heap",
            paramLabel = "SIZE",
            description = "Default: 1g per million requests, and four times that for a contender that needs it.")
    private @Nullable String heap;

    @Option(
            names = "--jvm",
            paramLabel = "PATH",
            description = "A JDK's folder or its bin/java, to measure on. Repeat it for several. Default: this one.")
    private List<Path> jdks = new ArrayList<>();

    @Option(
            names = "--gc",
            split = ",",
            paramLabel = "NAME",
            description = "g1 (the default), parallel, serial, z, shenandoah. Each JDK is run with each.")
    private @Nullable List<String> collectors;

    @Option(
            names = "--jvm-arg",
            paramLabel = "FLAG",
            description = "One more flag for the measuring JVMs, as in --jvm-arg=-Xmn1g. Repeat it for several.")
    private List<String> jvmArguments = new ArrayList<>();

    /** Checks every flag, and reads the jars and the trace. What there is to say about the trace goes to {@code notes}. */
    Plan plan(PrintWriter notes) throws IOException {
        Preset chosen = Flags.choice("--preset", preset, EnumSet.allOf(Preset.class));
        List<Limit> asked = limits();
        int count = requests == null ? chosen.requests() : Flags.number("--requests", requests, 1, MAX_REQUESTS);
        Map<String, String> userClasses = new HashMap<>();
        List<Contender> contenders = contenders(asked, userClasses);
        Set<Measure> measured = measures == null
                ? chosen.measures()
                : EnumSet.copyOf(Flags.choices("--measures", measures, EnumSet.allOf(Measure.class)));
        List<JvmChoice> jvms = jvms();
        return new Plan(
                chosen,
                contenders,
                chosen == Preset.FULL || designs != null || workloads != null || trace != null,
                userClasses,
                jars,
                questions(chosen),
                dispatches(chosen, jvms),
                threads(chosen),
                threads != null,
                measured,
                sweeps(chosen, measured),
                count,
                asked,
                forks == null ? null : Flags.number("--forks", forks, 1, 100),
                time == null ? null : Flags.duration("--time", time).toNanos() / 1e9,
                Flags.number("--rate", rate, 100, 100_000_000),
                jvms,
                heaps(chosen.heapBytes(count)),
                new WorkloadKeys(seed, traceKeys(count, notes)));
    }

    private List<Limit> limits() {
        if (limits.size() > 1 && !limits.stream().allMatch(limit -> limit.contains("/"))) {
            throw Flags.bad("--limit", "a limit such as 100/60s when it is repeated", String.join(" ", limits));
        }
        return (limits.isEmpty() ? Stream.of("100") : limits.stream())
                .map(this::limit)
                .distinct()
                .sorted(Comparator.comparing(Limit::window).reversed())
                .toList();
    }

    private Limit limit(String limit) {
        if (!limit.contains("/")) {
            return new Limit(
                    Flags.number("--limit", limit, 1, Integer.MAX_VALUE),
                    Flags.duration("--window", Objects.requireNonNullElse(window, "60s")));
        }
        if (window != null) {
            throw Flags.bad("--limit", "a number of permits when --window is given", limit);
        }
        try {
            return Limit.parse(limit);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("--limit: " + e.getMessage(), e);
        }
    }

    /** The user's own are always in. */
    private List<Contender> contenders(List<Limit> limit, Map<String, String> userClasses) throws IOException {
        List<Contender> all = new ArrayList<>();
        Registry.builtIn().forEach(entrant -> all.add(entrant.describe(limit)));
        try (UserJars own = new UserJars(jars)) {
            for (String className : own.scan()) {
                Entrant entrant = own.load(className);
                if (all.stream().anyMatch(other -> other.id().equals(entrant.id()))) {
                    throw new IllegalArgumentException(
                            "--jar: the name '" + entrant.id() + "' of " + className + " is taken");
                }
                all.add(entrant.describe(limit));
                userClasses.put(entrant.id(), className);
            }
        }
        List<Contender> chosen = designs == null ? all : Flags.choices("--designs", designs, all, Contender::id);
        return all.stream()
                .filter(contender -> chosen.contains(contender) || userClasses.containsKey(contender.id()))
                .toList();
    }

    private List<Question> questions(Preset preset) {
        if (workloads == null && trace == null && calls == null && keyTypes == null) {
            return Question.of(preset);
        }
        return Question.all(
                workloads(preset),
                calls == null ? List.of(Call.TRY) : Flags.choices("--calls", calls, EnumSet.allOf(Call.class)),
                keyTypes == null
                        ? List.of(KeyType.LONG)
                        : Flags.choices("--key-types", keyTypes, EnumSet.allOf(KeyType.class)));
    }

    private List<Workload> workloads(Preset preset) {
        if (workloads == null) {
            return trace == null
                    ? Question.of(preset).stream()
                            .map(Question::workload)
                            .distinct()
                            .toList()
                    : List.of(Workload.TRACE);
        }
        List<Workload> chosen =
                Flags.choices("--workloads", workloads, EnumSet.range(Workload.UNIFORM, Workload.TRACE));
        if (trace == null && chosen.contains(Workload.TRACE)) {
            throw new IllegalArgumentException("--workloads trace needs --trace LOG");
        }
        return trace == null || chosen.contains(Workload.TRACE)
                ? chosen
                : Stream.concat(Stream.of(Workload.TRACE), chosen.stream()).toList();
    }

    private List<Dispatch> dispatches(Preset preset, List<JvmChoice> jvms) {
        if (dispatch == null) {
            return preset == Preset.STANDARD ? List.of(Dispatch.DIRECT) : List.of(Dispatch.values());
        }
        List<Dispatch> chosen = Flags.choices("--dispatch", dispatch, EnumSet.allOf(Dispatch.class));
        // The first dispatch is the headline's, which every JVM must run.
        long able = jvms.stream().filter(JvmChoice::hasVirtualThreads).count();
        if (chosen.contains(Dispatch.VIRTUAL) && able < (chosen.get(0) == Dispatch.VIRTUAL ? jvms.size() : 1)) {
            throw Flags.bad("--dispatch", "direct or tasks on a JDK before 21", "virtual");
        }
        return chosen;
    }

    private List<Integer> threads(Preset preset) {
        int cores = Runtime.getRuntime().availableProcessors();
        Stream<Integer> counts = threads == null || threads.isEmpty()
                ? Stream.of(preset == Preset.STANDARD ? cores : 1, cores)
                : threads.stream().map(count -> Flags.number("--threads", count, 1, MAX_THREADS));
        return counts.distinct().sorted(Comparator.reverseOrder()).toList();
    }

    private Set<Sweep> sweeps(Preset preset, Set<Measure> measured) {
        if (sweeps == null) {
            return preset.sweeps();
        }
        Set<Sweep> chosen = EnumSet.copyOf(Flags.choices("--sweeps", sweeps, EnumSet.allOf(Sweep.class)));
        chosen.remove(Sweep.NONE);
        if (!chosen.isEmpty() && !measured.contains(Measure.TIME)) {
            throw new IllegalArgumentException("--sweeps needs time among the --measures");
        }
        return chosen;
    }

    private List<JvmChoice> jvms() throws IOException {
        List<JvmChoice.Collector> chosen = Flags.choices(
                "--gc",
                Objects.requireNonNullElse(collectors, List.of("g1")),
                EnumSet.allOf(JvmChoice.Collector.class));
        List<JvmChoice> jvms = new ArrayList<>();
        for (Path jdk : jdks.isEmpty() ? List.of(Path.of(System.getProperty("java.home"))) : jdks) {
            for (JvmChoice.Collector collector : chosen) {
                jvms.add(JvmChoice.at(jdk, collector, jvmArguments));
            }
        }
        return jvms.stream().distinct().toList();
    }

    private Heaps heaps(long wanted) {
        long memory = Machine.memoryBytes();
        return heap == null
                ? Heaps.upTo(wanted, memory)
                : Heaps.exactly(Flags.bytes("--heap", heap, MIN_HEAP, memory), memory);
    }

    private long[] traceKeys(int requests, PrintWriter notes) throws IOException {
        if (trace == null) {
            if (!logFlags.options().equals(LogOptions.DEFAULT)) {
                throw new IllegalArgumentException("the flags that say how to read a log need --trace LOG");
            }
            return new long[0];
        }
        AccessLog log = AccessLog.read(List.of(trace), logFlags.options(), System.in);
        notes.println("trace: " + log.requests() + " requests from " + log.clients() + " clients"
                + (log.requests() < requests ? ", repeated with new clients up to " : ", of which a sample takes ")
                + requests);
        log.reading()
                .firstSkipped()
                .ifPresent(first -> notes.println(
                        "trace: skipped " + log.reading().skippedLines() + " unreadable lines; the first: " + first));
        log.reading().notes().forEach(note -> notes.println("trace: " + note));
        return Arrays.copyOf(log.keys(), Math.min(requests, log.requests()));
    }
}

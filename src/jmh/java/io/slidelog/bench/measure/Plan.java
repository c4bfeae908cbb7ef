package io.slidelog.bench.measure;

import io.slidelog.Limit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.workload.KeyStreams;
import io.slidelog.bench.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run's checked settings. The first workload, dispatch and thread count make the headline cell.
 *
 * @param userClasses the class in {@code jars} of each of the user's contenders, by id
 * @param threads from most to fewest
 * @param threadsChosen whether the user named them, and so wants every workload at each
 * @param forks replaces the preset's JVMs per cell
 * @param seconds replaces the preset's measured time per cell and JVM
 * @param rate arrivals per second for latency
 * @param jvmArguments for every measuring JVM
 */
public record Plan(
        Preset preset,
        List<Contender> contenders,
        Map<String, String> userClasses,
        List<Path> jars,
        List<Workload> workloads,
        List<Cell.Dispatch> dispatches,
        List<Integer> threads,
        boolean threadsChosen,
        Set<Measure> measures,
        Set<Cell.Sweep> sweeps,
        int requests,
        Limit limit,
        @Nullable Integer forks,
        @Nullable Double seconds,
        int rate,
        List<String> jvmArguments,
        KeyStreams streams) {
    Workload headline() {
        return workloads.get(0);
    }

    int mostThreads() {
        return threads.get(0);
    }
}

package io.slidelog.bench.plan;

import io.slidelog.Limit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.workload.WorkloadKeys;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A run's checked settings. The first question, dispatch, thread count and JVM make the headline cell.
 *
 * @param everybody whether all contenders take part in every cell, and not just those that matter in it
 * @param userClasses the class in {@code jars} of each of the user's contenders, by id
 * @param threads from most to fewest
 * @param threadsChosen whether the user named them, and so wants every workload at each
 * @param limits that all hold at once, from the longest window to the shortest
 * @param forks replaces the preset's starts
 * @param seconds replaces the preset's measured time per cell and JVM
 * @param rate arrivals per second for latency
 */
public record Plan(
        Preset preset,
        List<Contender> contenders,
        boolean everybody,
        Map<String, String> userClasses,
        List<Path> jars,
        List<Question> questions,
        List<Cell.Dispatch> dispatches,
        List<Integer> threads,
        boolean threadsChosen,
        Set<Measure> measures,
        Set<Cell.Sweep> sweeps,
        int requests,
        List<Limit> limits,
        @Nullable Integer forks,
        @Nullable Double seconds,
        int rate,
        List<JvmChoice> jvms,
        Heaps heaps,
        WorkloadKeys keys) {
    /** The question that the run leads with. */
    public Question headline() {
        return questions.get(0);
    }

    /** The limit with the longest window. */
    public Limit limit() {
        return limits.get(0);
    }

    /** The headline cell's. */
    public int mostThreads() {
        return threads.get(0);
    }
}

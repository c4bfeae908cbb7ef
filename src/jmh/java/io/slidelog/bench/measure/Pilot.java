package io.slidelog.bench.measure;

import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import java.util.HashMap;
import java.util.Map;

/**
 * A first, rough time of each contender in each cell. It alone decides who gets how many starts and rounds, and it is in
 * no result. To decide by the samples themselves, such as by stopping once they agree, would narrow intervals by selection.
 */
final class Pilot {
    /** This many of a cell's limiters get the effort that tells close contenders apart. */
    static final int LEADERS = 5;

    private final Map<Cell, Map<Contender, Double>> nanos = new HashMap<>();

    void record(Contender contender, Cell cell, double passNanos) {
        nanos.computeIfAbsent(cell, first -> new HashMap<>()).put(contender, passNanos);
    }

    /** What a pass takes; infinite if that is not known. */
    double nanos(Contender contender, Cell cell) {
        return nanos.getOrDefault(cell, Map.of()).getOrDefault(contender, Double.POSITIVE_INFINITY);
    }

    /** Whether it is a limiter, and fewer than {@link #LEADERS} limiters are known to be faster. */
    boolean leads(Contender contender, Cell cell) {
        double own = nanos(contender, cell);
        return contender.kind().competes()
                && nanos.getOrDefault(cell, Map.of()).entrySet().stream()
                                .filter(other -> other.getKey().kind().competes() && other.getValue() < own)
                                .count()
                        < LEADERS;
    }
}

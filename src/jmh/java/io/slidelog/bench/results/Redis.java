package io.slidelog.bench.results;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a decision costs on a Redis server on loopback.
 *
 * @param version the server's; empty if not measured
 * @param rows empty if not measured
 * @param reason why it was not measured, if it was not
 */
public record Redis(
        String version,
        List<Row> rows,
        @JsonSetter(nulls = Nulls.SET) @Nullable String reason) {
    /** The {@link Row#name} of the do-nothing script, which the other rows of as many threads are set against. */
    public static final String BASELINE = "no-op";

    /** Says why there are no figures. */
    public static Redis notMeasured(String reason) {
        return new Redis("", List.of(), reason);
    }

    /**
     * One script's rate over one connection.
     *
     * @param name an algorithm, or {@link #BASELINE}
     * @param callsPerSecond one for each round; at least one
     */
    public record Row(String name, int threads, List<Double> callsPerSecond) {
        /** Checks that there is a round. */
        public Row {
            if (callsPerSecond.isEmpty()) {
                throw new IllegalArgumentException("a Redis row needs at least one rate");
            }
        }

        /** Calls per second across the rounds. */
        public Estimate rate() {
            return Estimate.of(
                    callsPerSecond.stream().mapToDouble(Double::doubleValue).toArray());
        }
    }
}

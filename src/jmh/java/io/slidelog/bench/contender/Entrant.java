package io.slidelog.bench.contender;

import io.slidelog.Limit;
import io.slidelog.bench.results.Contender;
import java.util.function.Function;

/**
 * A contender and the means to build it.
 *
 * @param code Java that sets it up, where {@code $PERMITS} and {@code $WINDOW} stand for the limit
 */
public record Entrant(
        String id,
        Contender.Kind kind,
        Contender.Promise promise,
        String structure,
        String difference,
        String code,
        Function<Setup, Subject> factory) {
    /** How it appears in the results of a run at this limit. */
    public Contender describe(Limit limit) {
        long nanos = limit.window().toNanos();
        String window = nanos % 1_000_000_000 == 0
                ? "Duration.ofSeconds(" + limit.window().toSeconds() + ")"
                : "Duration.ofNanos(" + nanos + "L)";
        String filled = code.replace("$PERMITS", Long.toString(limit.permits())).replace("$WINDOW", window);
        return new Contender(id, kind, promise, structure, difference, filled.strip());
    }
}

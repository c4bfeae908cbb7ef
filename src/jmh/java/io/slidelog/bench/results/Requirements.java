package io.slidelog.bench.results;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import org.jspecify.annotations.Nullable;

/**
 * What the user needs of a limiter, for the recommendation.
 *
 * @param maxBytesPerKey a bound on {@link Memory#idleBytesPerKey}, if any
 * @param maxP99Nanos a bound on the worst {@link Latency#p99} among a contender's scenarios, if any
 * @param memoryBudget a bound on the memory of all keys in use, if any
 */
public record Requirements(
        Need promise,
        @JsonSetter(nulls = Nulls.SET) @Nullable Long maxBytesPerKey,
        @JsonSetter(nulls = Nulls.SET) @Nullable Long maxP99Nanos,
        @JsonSetter(nulls = Nulls.SET) @Nullable MemoryBudget memoryBudget) {
    /** So many bytes for so many clients, each of which takes {@link Results#bytesPerKeyInUse}. */
    public record MemoryBudget(long bytes, long clients) {}

    /** The weakest promise that will do. */
    public enum Need {
        /** Never over the limit, and never an early refusal. */
        EXACT,
        /** Never over the limit; an early refusal is tolerable. */
        NEVER_OVER,
        /** The right rate in the long run; a window may hold more than the limit. */
        APPROXIMATE;

        /** Whether this promise will do. {@link Contender.Promise#NONE} never does. */
        public boolean isMetBy(Contender.Promise promise) {
            return switch (promise) {
                case EXACT -> true;
                case NEVER_OVER -> this != EXACT;
                case RATE_AND_BURST, COUNT_PER_WINDOW -> this == APPROXIMATE;
                case NONE -> false;
            };
        }
    }
}

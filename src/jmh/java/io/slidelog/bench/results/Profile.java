package io.slidelog.bench.results;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * One flame graph's collapsed stacks, or why there are none. Exactly one of {@code path} and {@code reason} is set.
 * Profiles are taken under direct dispatch, and each line of a file counts samples.
 *
 * @param event what async-profiler sampled on, such as {@code cpu-clock}, {@code ctimer}, {@code itimer}, {@code alloc}
 *     or {@code lock}
 * @param samples zero if it is missing or empty
 * @param path relative to results.json: {@code flame/ID/cpu.collapsed} for the headline workload, and {@code
 *     flame/ID/zipf-cpu.collapsed} and the like for others
 * @param reason why it is missing or empty
 */
public record Profile(
        String contender,
        String workload,
        int threads,
        Kind kind,
        String event,
        long samples,
        @JsonSetter(nulls = Nulls.SET) @Nullable String path,
        @JsonSetter(nulls = Nulls.SET) @Nullable String reason)
        implements Serializable {
    /** Checks that the path cannot lead out of the results' folder. */
    public Profile {
        if ((path == null) == (reason == null)) {
            throw new IllegalArgumentException("a profile needs either a path or a reason");
        }
        if (path != null && !path.matches("flame/[a-z0-9-]+/[a-z0-9-]+\\.collapsed")) {
            throw new IllegalArgumentException("a profile's path must be flame/ID/NAME.collapsed, but was " + path);
        }
    }

    /** What the width of a frame stands for. */
    public enum Kind {
        /** Time on a processor, the collector's threads included. */
        CPU,
        /** Bytes allocated. */
        ALLOC,
        /** Waits for a monitor or a lock. */
        LOCK
    }
}

package io.slidelog.bench.results;

import java.io.Serializable;

/**
 * The conditions of a timing. Times compare only within a cell, or along a sweep.
 *
 * @param workload a {@link WorkloadInfo#id}
 * @param threads under {@link Dispatch#VIRTUAL}, the carrier threads
 * @param requests per sample
 * @param keys the distinct keys among those requests
 * @param permits the limit
 * @param windowNanos its window
 */
public record Cell(
        String workload,
        Dispatch dispatch,
        int threads,
        int requests,
        int keys,
        long permits,
        long windowNanos,
        Sweep sweep)
        implements Serializable {
    /** Checks that there is something to divide by. */
    public Cell {
        if (threads < 1 || requests < 1) {
            throw new IllegalArgumentException("a cell needs at least one thread and one request");
        }
    }

    /** How requests reach threads, a chunk of 1,000 at a time. */
    public enum Dispatch {
        /** Threads claim chunks. */
        DIRECT,
        /** Each request is a task on a work-stealing pool, and each chunk is joined. */
        TASKS,
        /** Each request is a virtual thread, and each chunk is joined. */
        VIRTUAL
    }

    /** The series that a cell belongs to. Each series is complete in itself, and varies one thing. */
    public enum Sweep {
        /** A main cell. */
        NONE,
        /** Varies {@link Cell#threads}. */
        THREADS,
        /** Varies {@link Cell#keys}; {@link Cell#requests} grows where there are more keys than requests. */
        KEYS,
        /** Varies {@link Cell#permits}. */
        LIMIT,
        /** Varies {@link Cell#workload}: {@code uniform} against {@code sequential}, {@code high-bits} and {@code colliding}. */
        PATTERN
    }
}

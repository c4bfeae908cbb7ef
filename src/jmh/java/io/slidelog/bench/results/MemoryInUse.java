package io.slidelog.bench.results;

import java.io.Serializable;

/**
 * What a contender keeps alive after all the requests of a workload whose clients come back.
 *
 * @param workload {@code regulars} or {@code web}
 * @param keys the clients that it has seen
 * @param admittedPerKey the requests allowed for each, all still in their window
 */
public record MemoryInUse(String contender, String workload, int keys, double admittedPerKey, double bytesPerKey)
        implements Serializable {}

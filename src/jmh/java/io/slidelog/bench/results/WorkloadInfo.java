package io.slidelog.bench.results;

/**
 * A workload in words.
 *
 * @param id its name on the command line, such as {@code uniform}, or that of one that only sweeps use
 * @param description its keys, and the state that each sample starts from
 */
public record WorkloadInfo(String id, String description) {}

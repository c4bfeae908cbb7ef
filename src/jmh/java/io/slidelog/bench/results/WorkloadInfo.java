package io.slidelog.bench.results;

/**
 * A workload in words.
 *
 * @param id {@code uniform}, {@code returning}, {@code zipf}, {@code hot}, {@code hot-open}, {@code churn}, {@code trace},
 *     or one that only sweeps use
 * @param description its keys, and the state that each sample starts from
 */
public record WorkloadInfo(String id, String description) {}

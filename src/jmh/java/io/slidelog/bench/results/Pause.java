package io.slidelog.bench.results;

import java.io.Serializable;

/**
 * The slowest single call while one thread grows a new limiter to {@code keys} keys as fast as it can.
 *
 * @param longestNanos whatever the cause
 * @param longestOwnNanos among the calls that no garbage collection interrupted; the {@code floor}'s shows how much of
 *     that is the machine's
 */
public record Pause(String contender, int keys, long longestNanos, long longestOwnNanos) implements Serializable {}

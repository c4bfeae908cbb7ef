package io.slidelog.bench.contender;

import io.slidelog.Limit;

/**
 * What a limiter is built for.
 *
 * @param keys how many it will see; only the floor, which cannot grow, may look at this
 * @param evicting whether keys will expire, so that a peer with no eviction of its own needs a sweep
 */
public record Setup(Limit limit, int keys, boolean evicting) {}

package io.slidelog.redis;

/** How a {@link RedisLimiter} counts, and so what it promises. */
public enum Algorithm {
    /** The default, and exact: never more than the limit in any window. Stores one entry per allowed request. */
    SLIDING_LOG,
    /** A counter per key, opened by its first allowed request. Nearly twice the limit can pass across an edge. */
    FIXED_WINDOW,
    /** A rate and a burst per key, starting full. Up to a burst more than the limit can pass in one window. */
    TOKEN_BUCKET
}

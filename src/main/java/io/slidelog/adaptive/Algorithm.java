package io.slidelog.adaptive;

/** How the limit is learned. */
public enum Algorithm {
    /** Stays at the initial limit. */
    FIXED,
    /** Adds one while busy and cuts on overload. Reads no latency but {@link AdaptiveLimiter.Builder#slowCall}. */
    AIMD,
    /**
     * The default. Keeps a short queue at the dependency, judged by latency against its unloaded latency, which it
     * measures again now and then by halving the limit for a moment. Limiters that share a dependency notice each
     * other's dips and join them, so they need no setting and no common clock.
     */
    VEGAS,
    /**
     * Compares latency with its own long average. It never dips to measure, but under lasting saturation the average
     * creeps up, and the limit with it.
     */
    GRADIENT2
}

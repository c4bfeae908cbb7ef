package io.slidelog.adaptive;

import java.time.Duration;
import java.util.Map;

/**
 * A limiter at one instant. Counts run from {@code build()} and never fall, not even at a reset.
 *
 * @param limit the calls allowed in flight
 * @param queued the calls waiting for a permit
 * @param draining whether new calls are refused
 * @param generation how many resets there have been
 * @param latency the mean latency of the last window that had one; zero before that
 * @param throughput samples per second in the last window; zero before the first
 * @param samples the completions that the limit could learn from
 * @param observerFailures how often an observer threw
 * @param classifierFailures how often a classifier threw or returned null
 * @param total the sum over all partitions
 * @param partitions every partition by name, {@link AdaptiveLimiter#DEFAULT_PARTITION} first; always the same names
 */
public record Snapshot(
        int limit,
        int queued,
        boolean draining,
        long generation,
        Duration latency,
        double throughput,
        long samples,
        long observerFailures,
        long classifierFailures,
        Counts total,
        Map<String, Counts> partitions) {

    /** The permits out now. Above the limit for a while after it falls, since no permit is taken back. */
    public int inFlight() {
        return total.inFlight();
    }

    /**
     * What became of calls. Every admitted call is in flight, completed, reaped or orphaned.
     *
     * @param inFlight the permits out now
     * @param admitted the permits granted
     * @param reaped the permits taken back for being older than {@link AdaptiveLimiter.Builder#permitTtl}
     * @param orphaned the permits that were out at a {@link AdaptiveLimiter#reset}
     * @param completed completions, with an entry for every outcome
     * @param rejected rejections, with an entry for every reason
     */
    public record Counts(
            int inFlight,
            long admitted,
            long reaped,
            long orphaned,
            Map<Outcome, Long> completed,
            Map<Rejection, Long> rejected) {}
}

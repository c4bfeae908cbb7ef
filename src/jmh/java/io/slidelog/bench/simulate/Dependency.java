package io.slidelog.bench.simulate;

import io.slidelog.internal.Arguments;
import java.time.Duration;

/**
 * The simulated dependency: workers behind one FIFO queue, with log-normal service times.
 *
 * @param seed decides every arrival and service time
 * @param workers the calls it serves at once
 * @param latencyMillis the mean service time
 * @param spread the standard deviation of the service time's logarithm; zero makes every call take the same time
 */
public record Dependency(long seed, int workers, int latencyMillis, double spread) {
    static final int TIMEOUT_IN_SERVICE_TIMES = 25;

    private static final double Z_99 = 2.3263478740408408;

    /** Refuses a dependency that the limiters' bounds do not fit, or that would take hours to simulate. */
    public Dependency {
        Arguments.inRange("--workers", workers, 2, 500);
        Arguments.inRange("--latency", latencyMillis, 1, 10_000);
        Arguments.inRange(
                "the calls a second that --workers and --latency make", workers * 1000L / latencyMillis, 0, 50_000);
        if (!(spread >= 0 && spread <= 1)) {
            throw new IllegalArgumentException("--spread must be from 0 to 1, but was " + spread);
        }
    }

    /** The flags that repeat it. */
    String flags() {
        return "--workers " + workers + " --latency " + latencyMillis + " --spread " + spread + " --seed " + seed;
    }

    long latencyNanos() {
        return latencyMillis * 1_000_000L;
    }

    long timeoutNanos() {
        return TIMEOUT_IN_SERVICE_TIMES * latencyNanos();
    }

    /** The service time this many standard deviations above the median. */
    double serviceNanos(double z) {
        return (double) latencyNanos() * StrictMath.exp(spread * z - spread * spread / 2);
    }

    double unloadedP99Nanos() {
        return serviceNanos(Z_99);
    }

    /** The latency budget of the limiters that take one: 1.5 times the unloaded p99, to the next millisecond. */
    Duration slowCall() {
        return Duration.ofMillis((long) Math.ceil(1.5 * unloadedP99Nanos() / 1e6));
    }
}

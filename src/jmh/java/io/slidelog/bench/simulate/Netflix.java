package io.slidelog.bench.simulate;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.limit.AIMDLimit;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limit.WindowedLimit;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Netflix's limits as their builders make them, bounds included. */
final class Netflix {
    private Netflix() {}

    static Limit vegas() {
        return new GuardedVegas();
    }

    static Limit seededVegas(long seed) {
        return new SeededVegas(seed);
    }

    static Limit gradient2() {
        return Gradient2Limit.newBuilder().build();
    }

    static Limit aimd(Duration timeout) {
        return AIMDLimit.newBuilder()
                .timeout(timeout.toNanos(), TimeUnit.NANOSECONDS)
                .build();
    }

    static Limit windowed(Limit limit) {
        return WindowedLimit.newBuilder().build(limit);
    }

    /** Netflix's Vegas throws on a latency of zero, which a coarse clock can give, so it gets 1 ns. */
    private static class GuardedVegas implements Limit {
        final VegasLimit vegas = VegasLimit.newBuilder().build();

        @Override
        public void onSample(long startTime, long rtt, int inFlight, boolean didDrop) {
            vegas.onSample(startTime, Math.max(1, rtt), inFlight, didDrop);
        }

        @Override
        public int getLimit() {
            return vegas.getLimit();
        }

        @Override
        public void notifyOnChange(Consumer<Integer> consumer) {
            vegas.notifyOnChange(consumer);
        }
    }

    /**
     * Netflix's Vegas draws the time to its next probe from {@code ThreadLocalRandom}, which takes no seed. Each draw is
     * replaced by a seeded one from the same distribution, so that a run can be repeated.
     */
    private static final class SeededVegas extends GuardedVegas {
        private final SplittableRandom random;
        private final Field jitter;
        private double drawn;

        SeededVegas(long seed) {
            random = new SplittableRandom(seed);
            try {
                jitter = VegasLimit.class.getDeclaredField("probeJitter");
            } catch (NoSuchFieldException e) {
                throw new LinkageError("this release of Netflix's VegasLimit cannot be seeded", e);
            }
            jitter.setAccessible(true);
        }

        @Override
        public void onSample(long startTime, long rtt, int inFlight, boolean didDrop) {
            try {
                if (jitter.getDouble(vegas) != drawn) {
                    drawn = random.nextDouble(0.5, 1);
                    jitter.setDouble(vegas, drawn);
                }
            } catch (IllegalAccessException e) {
                throw new LinkageError("this release of Netflix's VegasLimit cannot be seeded", e);
            }
            super.onSample(startTime, rtt, inFlight, didDrop);
        }
    }
}

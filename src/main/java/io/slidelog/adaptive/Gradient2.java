package io.slidelog.adaptive;

import org.jspecify.annotations.Nullable;

/**
 * Netflix's Gradient2 equation, applied once a window. With R the window's latency and A its long average:
 *
 * <pre>
 * G = clamp(1.5 A / R, 0.5, 1)
 * L = 0.8 L + 0.2 (G L + 4)
 * </pre>
 *
 * So L gains 0.8 a window until R passes 1.5 A, and loses up to a tenth beyond that. Unlike the original it backs off on
 * overload, and gives up a step that raised latency without raising throughput.
 */
final class Gradient2 implements LearningRule {
    private static final double TOLERANCE = 1.5;
    private static final double SMOOTHING = 0.2;
    private static final int HEADROOM = 4;
    private static final int WARM_UP_WINDOWS = 10;
    private static final double AVERAGE_WEIGHT = 2.0 / 601;

    private long windows;
    private double average;
    private double fraction;
    private @Nullable SampleWindow previous;

    @Override
    public int next(int limit, SampleWindow window) {
        if (!window.hasLatency()) {
            return limit;
        }
        double latency = window.latency();
        average += (latency - average) * (++windows <= WARM_UP_WINDOWS ? 1.0 / (double) windows : AVERAGE_WEIGHT);
        if (average > 2 * latency) {
            average *= 0.95; // Forget a slow spell sooner than the average would.
        }
        boolean stalled = previous != null && window.stalledSince(previous);
        previous = window;
        if (!window.isBusy(limit)) {
            return limit;
        }
        double gradient = Math.max(0.5, Math.min(1, TOLERANCE * average / latency));
        double exact = limit + fraction;
        exact += SMOOTHING * (gradient * exact + HEADROOM - exact);
        fraction = exact % 1;
        return stalled ? Math.min((int) exact, limit - 1) : (int) exact;
    }

    @Override
    public boolean needsPrecision() {
        return true;
    }
}

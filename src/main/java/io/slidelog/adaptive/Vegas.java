package io.slidelog.adaptive;

import org.jspecify.annotations.Nullable;

/**
 * Keeps a short queue at the dependency. With L the limit, R the window's latency and B the baseline (the latency with no
 * queue), Little's law puts the queue at Q = L (1 - B/R). The first match applies:
 *
 * <pre>
 * not busy             hold
 * Q &gt; 1.5 + 0.28 L     cut to 1.2 L B/R + 1; if the last cut did not help, probe
 * Q &lt; 0.5 + 0.12 L     grow: by L/8 below half that bound, by L/32 above it, by 1 at least
 * otherwise            hold
 * </pre>
 *
 * The band scales with L so that it stays wider than the noise in R, at any capacity.
 *
 * <p>B is the hard part, since a saturated dependency never shows it. Keeping the lowest R starves a dependency that has
 * become slower for good; letting B follow R takes the queue for the baseline, and both creep up without end. So B is
 * measured by a <em>probe</em>, which halves the calls in flight. If throughput holds while latency falls, the half that
 * went was only queueing, and the probe halves again. Otherwise no queue is left, and R is B. A probe costs about a third
 * of the throughput of two windows. Besides following a failed cut, one runs every 40 windows, but only while the limit
 * is reached and B is in doubt.
 *
 * <p>A probe drains only this limiter's part of a queue. What other clients keep there is taken for baseline.
 */
final class Vegas implements Rule {
    private static final int WINDOWS_BEFORE_FIRST_PROBE = 8;
    private static final int WINDOWS_BETWEEN_PROBES = 40;
    private static final int NO_GOAL = 0;

    private final Settings.Limits limits;
    private double baseline = Double.POSITIVE_INFINITY;
    /** The calls in flight when the baseline was taken. The same latency well above this proves it free of queueing. */
    private int baselineLoad;

    private long windowsUntilProbe = WINDOWS_BEFORE_FIRST_PROBE;
    private boolean justCut;
    /** Where a cut or probe is taking the limit. Windows are skipped until one has passed there. */
    private int goal = NO_GOAL;

    private @Nullable Probe probe;

    /** A probe under way: the limit and window it began from, and its latest window. */
    private record Probe(int limit, Window first, Window last) {}

    Vegas(Settings.Limits limits) {
        this.limits = limits;
    }

    @Override
    public int next(int limit, Window window) {
        if (window.mostlyFailed()) {
            goal = Math.min(goal, limit); // No rise is granted now, so a higher goal would never be reached.
        }
        if (goal != NO_GOAL) {
            return approachGoal(limit);
        }
        if (!window.hasLatency()) {
            return limit;
        }
        return probe == null ? steer(limit, window) : continueProbe(probe, limit, window);
    }

    @Override
    public int backOff(int limit, Window window) {
        goal = NO_GOAL;
        probe = null;
        windowsUntilProbe--;
        return Rule.super.backOff(limit, window);
    }

    @Override
    public boolean needsPrecision() {
        return goal == NO_GOAL;
    }

    private int steer(int limit, Window window) {
        double latency = window.latency();
        boolean afterCut = justCut;
        justCut = false;
        windowsUntilProbe--;
        if (latency < 0.9 * baseline) {
            setBaseline(latency, window);
        }
        if (!window.isBusy(limit)) {
            setBaseline(baseline + 0.1 * (latency - baseline), window);
            return limit;
        }
        double queue = limit * (1 - baseline / latency);
        double tooShort = 0.5 + 0.12 * limit;
        if (queue > 1.5 + 0.28 * limit) {
            justCut = !afterCut;
            return afterCut ? halve(new Probe(limit, window, window), limit) : moveTo(fitting(limit, latency));
        }
        boolean inDoubt = queue >= tooShort || window.peakInFlight() < 1.3 * baselineLoad;
        if (windowsUntilProbe <= 0 && inDoubt && window.peakInFlight() >= limit) {
            return halve(new Probe(limit, window, window), limit);
        }
        return queue >= tooShort ? limit : limit + Math.max(1, limit / (queue < tooShort / 2 ? 8 : 32));
    }

    private int continueProbe(Probe running, int limit, Window window) {
        boolean wasQueueing = window.throughput() > 0.8 * running.last.throughput()
                && window.latency() < 0.7 * running.last.latency();
        if (wasQueueing && limit > limits.min()) {
            return halve(new Probe(running.limit, running.first, window), limit);
        }
        probe = null;
        setBaseline(window.latency(), window);
        return moveTo(Math.min(running.limit, fitting(running.first.peakInFlight(), running.first.latency())));
    }

    private int halve(Probe next, int limit) {
        probe = next;
        windowsUntilProbe = WINDOWS_BETWEEN_PROBES;
        return moveTo((Math.min(limit, next.last.peakInFlight()) + 1) / 2);
    }

    /** The limit in the middle of the band, given the latency seen with these calls in flight. */
    private long fitting(int inFlight, double latency) {
        return Math.round(1.2 * inFlight * Math.min(1, baseline / latency) + 1);
    }

    private int moveTo(long limit) {
        goal = limits.clamp(limit);
        return goal;
    }

    private int approachGoal(int limit) {
        if (limit == goal) {
            goal = NO_GOAL;
            return limit;
        }
        windowsUntilProbe += 10; // Small steps make a probe long, so make probes rarer to match.
        return goal;
    }

    private void setBaseline(double latency, Window window) {
        baseline = latency;
        baselineLoad = window.peakInFlight();
    }
}

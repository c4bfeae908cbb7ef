package io.slidelog.adaptive;

import org.jspecify.annotations.Nullable;

/**
 * Keeps a short queue at the dependency, alone or as one of many limiters that cannot talk to each other.
 *
 * <p>Let L be the limit, R the window's mean latency, and S the spread of its latencies. B is the <em>baseline</em>, the
 * latency with no queue, so R/B says how long the queue is. The first match applies:
 *
 * <pre>
 * not busy                      hold
 * R fell, though L did not      probe
 * R/B &gt; 1.3 + 0.4 S + 1/L       cut to (1.1 + 0.3 S) L B/R; if the last cut did not help, probe
 * B is old and in doubt         probe
 * R/B &lt; 1.14 + 0.4/L            grow: by L/8 when far below that bound, and by L/32 when near it
 * otherwise                     hold
 * </pre>
 *
 * The band between growing and cutting is wider than the noise in R. It lies higher for a small limit, where one permit is
 * a large step, and that also moves permits from limiters that have many to those that have few. It is wider when
 * latencies are spread, because a queue then adds little to the p99, while a wrong cut takes many samples to undo.
 *
 * <p>B is the hard part, since a saturated dependency never shows it. Keeping the lowest R starves a dependency that has
 * become slower for good; letting B follow R takes the queue for the baseline, and both creep up without end. So B is
 * measured by a <em>probe</em>, which halves the calls in flight for as long as that makes latency fall steeply, waits
 * for it to level out, and takes the lowest R that it saw.
 *
 * <p>A probe drains only this limiter's part of the queue. Two rules keep the rest from being taken for the baseline:
 *
 * <ul>
 *   <li>Probes spread. Latency that falls by itself means that others are probing, so this limiter joins
 *       them. That lowers latency further, until all have joined and the queue is empty.
 *   <li>A probe that nobody joined saw a queue, and cannot know it. So a probe raises B no further than it takes to hold
 *       the latency from before it, or by a small step, so that it can still follow a dependency that is getting
 *       slower. Only an R of twice B is believed outright, since every limiter has cut by then.
 * </ul>
 */
final class Vegas implements LearningRule {
    private static final int WINDOWS_BEFORE_FIRST_PROBE = 4;
    private static final int WINDOWS_BETWEEN_PROBES = 40;
    private static final int NO_GOAL = 0;

    private final AdaptiveSettings.Limits limits;
    private double baseline = Double.POSITIVE_INFINITY;
    /** The calls in flight when the baseline was taken. The same latency well above this proves it free of queueing. */
    private int baselineLoad;
    /** The average latency of the last few windows. A cut or a probe sets it to zero, and it starts afresh. */
    private double usual;
    /** Growth of less than a permit, carried over. Whole steps would move a fleet of small limits all at once. */
    private double fraction;

    private long windowsUntilProbe = WINDOWS_BEFORE_FIRST_PROBE;
    private boolean justCut;
    /** The average {@link SampleWindow#spread} of the last few windows, at most 1. */
    private double spread;
    /** Where a cut or probe is taking the limit. Windows are skipped until one has passed there. */
    private int goal = NO_GOAL;

    private @Nullable Probe probe;

    /** A probe under way: where it began, and the latencies it has seen since. */
    private static final class Probe {
        final int limitBefore;
        final int inFlightBefore;
        final double latencyBefore;
        double atLastHalving;
        double lowest;

        Probe(int limit, SampleWindow window, double latencyBefore) {
            limitBefore = limit;
            inFlightBefore = Math.min(limit, window.peakInFlight());
            this.latencyBefore = latencyBefore;
            atLastHalving = latencyBefore;
            lowest = window.latency();
        }
    }

    Vegas(AdaptiveSettings.Limits limits) {
        this.limits = limits;
    }

    @Override
    public int next(int limit, SampleWindow window) {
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
    public int backOff(int limit, SampleWindow window) {
        goal = NO_GOAL;
        probe = null;
        windowsUntilProbe--;
        return LearningRule.super.backOff(limit, window);
    }

    @Override
    public boolean needsPrecision() {
        return goal == NO_GOAL;
    }

    private int steer(int limit, SampleWindow window) {
        double latency = window.latency();
        spread += (Math.min(1, window.spread()) - spread) / 4;
        double before = usual;
        usual = before == 0 ? latency : before + (latency - before) / 4;
        boolean afterCut = justCut;
        justCut = false;
        windowsUntilProbe--;
        if (latency < 0.9 * baseline) {
            setBaseline(latency, window);
        }
        if (!window.isBusy(limit)) {
            if (latency < 1.2 * baseline) { // Anything more may be a queue of other limiters' calls.
                setBaseline(baseline + 0.1 * (latency - baseline), window);
            }
            return limit;
        }
        boolean reached = window.peakInFlight() >= limit;
        if (reached && latency < (0.93 - 3 * window.error()) * before) {
            return beginProbe(limit, window, before);
        }
        double queue = latency / baseline - 1;
        if (queue > 0.3 + 0.4 * spread + 1.0 / limit) {
            justCut = !afterCut;
            return afterCut ? beginProbe(limit, window, latency) : moveTo(fitting(limit, latency));
        }
        double tooShort = 0.14 + 0.4 / limit;
        boolean inDoubt = queue >= tooShort || window.peakInFlight() < 1.3 * baselineLoad;
        if (reached && inDoubt && windowsUntilProbe <= 0) {
            return beginProbe(limit, window, usual);
        }
        if (queue >= tooShort) {
            return limit;
        }
        fraction += queue < tooShort / 2 ? Math.max(0.5, limit / 8.0) : Math.max(0.25, limit / 32.0);
        int growth = (int) fraction;
        fraction -= growth;
        return limit + growth;
    }

    private int beginProbe(int limit, SampleWindow window, double latencyBefore) {
        probe = new Probe(limit, window, latencyBefore);
        windowsUntilProbe = WINDOWS_BETWEEN_PROBES;
        return halve(limit, window);
    }

    private int continueProbe(Probe running, int limit, SampleWindow window) {
        double latency = window.latency();
        boolean falling = latency < 0.9 * running.lowest;
        running.lowest = Math.min(running.lowest, latency);
        if (latency < 0.75 * running.atLastHalving && limit > limits.min()) {
            running.atLastHalving = latency;
            return halve(limit, window);
        }
        boolean confirmed = Math.abs(running.lowest / baseline - 1) < 0.1;
        if (falling && !confirmed) {
            return limit;
        }
        probe = null;
        setBaseline(Math.min(running.lowest, highestCredible(running)), window);
        boolean foundQueue = running.lowest < 0.97 * running.latencyBefore;
        long fitting = fitting(running.inFlightBefore, running.latencyBefore);
        return moveTo(foundQueue ? Math.min(running.limitBefore, fitting) : running.limitBefore);
    }

    /** How far this probe may raise the baseline. */
    private double highestCredible(Probe ended) {
        if (ended.lowest > 2 * baseline) {
            return ended.lowest;
        }
        double holdingLatency = ended.latencyBefore / (1.3 + 0.4 / ended.inFlightBefore);
        return Math.max(holdingLatency, (1.05 + 0.2 * spread) * baseline);
    }

    private int halve(int limit, SampleWindow window) {
        return moveTo(Math.min(limit, window.peakInFlight()) / 2);
    }

    /** The limit inside the band, given the latency seen with these calls in flight. */
    private long fitting(int inFlight, double latency) {
        return Math.round((1.1 + 0.3 * spread) * inFlight * Math.min(1, baseline / latency) + 0.5);
    }

    private int moveTo(long limit) {
        usual = 0;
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

    private void setBaseline(double latency, SampleWindow window) {
        baseline = latency;
        baselineLoad = window.peakInFlight();
    }
}

package io.slidelog.bench.simulate;

import static io.slidelog.bench.simulate.Scenario.STEPS;

import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** What one candidate did in one scenario, step by step. A call that timed out has the time-out as its latency. */
final class ScenarioRun {
    private final Dependency dependency;
    private final Scenario scenario;
    private final SimulatedLimiter candidate;
    private final long[] offered = new long[STEPS];
    private final long[] rejected = new long[STEPS];
    private final long[] succeeded = new long[STEPS];
    private final long[] limitSum = new long[STEPS];
    private final double[] p99Millis = new double[STEPS];
    /** Latencies in thousandths of the unloaded p99 at the time, so that steps of a drift can be added up. */
    private final Histogram stepLatencies = new Histogram(3);

    private final Map<Scenario.Phase, Histogram> phaseLatencies = new HashMap<>();

    ScenarioRun(Dependency dependency, Scenario scenario, SimulatedLimiter candidate) {
        this.dependency = dependency;
        this.scenario = scenario;
        this.candidate = candidate;
    }

    void offered(int step, int limit) {
        offered[step]++;
        limitSum[step] += limit;
    }

    void rejected(int step) {
        rejected[step]++;
    }

    void ended(int step, long nanos, boolean success) {
        stepLatencies.recordValue(Math.round(1000 * (double) nanos / unloadedP99Nanos(step)));
        if (success) {
            succeeded[step]++;
        }
    }

    void endStep(int step) {
        p99Millis[step] =
                stepLatencies.getTotalCount() == 0 ? Double.NaN : p99(stepLatencies) * unloadedP99Nanos(step) / 1e6;
        for (Scenario.Phase phase : scenario.phases()) {
            if (step >= phase.from() && step < phase.to()) {
                latencies(phase).add(stepLatencies);
            }
        }
        stepLatencies.reset();
    }

    SimulatedLimiter candidate() {
        return candidate;
    }

    /** The mean limit that arriving calls met; NaN if there was no limit or no call. */
    double limit(int step) {
        return limitSum[step] == 0 ? Double.NaN : (double) limitSum[step] / (double) offered[step];
    }

    double goodputPerSecond(int step) {
        return (double) succeeded[step] / scenario.stepSeconds(dependency);
    }

    /** NaN if no call ended. */
    double p99Millis(int step) {
        return p99Millis[step];
    }

    Score score(Scenario.Phase phase) {
        double calls = 0;
        double refused = 0;
        double successes = 0;
        double capacity = 0;
        for (int step = phase.from(); step < phase.to(); step++) {
            calls += (double) offered[step];
            refused += (double) rejected[step];
            successes += (double) succeeded[step];
            capacity += scenario.capacityPerSecond(dependency, step) * scenario.stepSeconds(dependency);
        }
        return new Score(successes / Math.min(calls, capacity), p99(latencies(phase)), refused / calls);
    }

    private Histogram latencies(Scenario.Phase phase) {
        return phaseLatencies.computeIfAbsent(phase, unused -> new Histogram(3));
    }

    private double unloadedP99Nanos(int step) {
        return dependency.unloadedP99Nanos() * scenario.slowdown(step);
    }

    private static double p99(Histogram latencies) {
        return (double) latencies.getValueAtPercentile(99) / 1000;
    }
}

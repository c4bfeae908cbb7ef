package io.slidelog.bench.simulate;

import static io.slidelog.bench.simulate.Scenario.STEPS;

import java.util.HashMap;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** What one candidate did in one scenario, step by step. A call that timed out has the time-out as its latency. */
final class Run {
    static final double GOODPUT_TARGET = 0.9;
    static final double P99_TARGET = 2;

    private final Setup setup;
    private final Scenario scenario;
    private final Candidate candidate;
    private final long[] offered = new long[STEPS];
    private final long[] rejected = new long[STEPS];
    private final long[] succeeded = new long[STEPS];
    private final long[] limitSum = new long[STEPS];
    private final double[] p99Millis = new double[STEPS];
    /** Latencies in thousandths of the unloaded p99 at the time, so that steps of a drift can be added up. */
    private final Histogram stepLatencies = new Histogram(3);

    private final Map<Scenario.Phase, Histogram> phaseLatencies = new HashMap<>();

    /**
     * A phase in three ratios.
     *
     * @param goodput successes over the capacity, or over the calls offered if those are fewer
     * @param p99 the p99 of admitted calls over the unloaded p99
     * @param rejected the share of the calls offered
     */
    record Score(double goodput, double p99, double rejected) {
        boolean meetsTarget() {
            return goodput >= GOODPUT_TARGET && p99 <= P99_TARGET;
        }

        /** Whether it is ahead by a point of goodput or a twentieth of p99, and not behind by as much in the other. */
        boolean beats(Score other) {
            return goodput >= other.goodput - 0.01
                    && p99 <= 1.05 * other.p99
                    && (goodput >= other.goodput + 0.01 || p99 <= 0.95 * other.p99);
        }
    }

    Run(Setup setup, Scenario scenario, Candidate candidate) {
        this.setup = setup;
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

    Candidate candidate() {
        return candidate;
    }

    /** The mean limit that arriving calls met; NaN if there was no limit or no call. */
    double limit(int step) {
        return limitSum[step] == 0 ? Double.NaN : (double) limitSum[step] / (double) offered[step];
    }

    double goodputPerSecond(int step) {
        return (double) succeeded[step] / setup.stepSeconds();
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
            capacity += scenario.capacityPerSecond(setup, step) * setup.stepSeconds();
        }
        return new Score(successes / Math.min(calls, capacity), p99(latencies(phase)), refused / calls);
    }

    private Histogram latencies(Scenario.Phase phase) {
        return phaseLatencies.computeIfAbsent(phase, unused -> new Histogram(3));
    }

    private double unloadedP99Nanos(int step) {
        return setup.unloadedP99Nanos() * scenario.slowdown(step);
    }

    private static double p99(Histogram latencies) {
        return (double) latencies.getValueAtPercentile(99) / 1000;
    }
}

package io.slidelog.bench.measure;

import java.io.Serializable;
import java.util.List;

/** What one new JVM does: these steps in order, for one contender. */
record Job(String contender, List<Step> steps) implements Serializable {
    private static final double START_SECONDS = 0.7;

    /** The least time it is expected to take; slow contenders take longer. */
    double nominalSeconds() {
        return START_SECONDS
                + steps.stream()
                        .mapToDouble(step ->
                                step.effort().warmUpSeconds() + step.effort().seconds())
                        .sum();
    }

    boolean profiles() {
        return steps.stream().anyMatch(step -> step.measure() == Measure.PROFILE);
    }
}

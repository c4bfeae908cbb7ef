package io.slidelog.bench.simulate;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Every limiter's score in one phase of one scenario. */
record PhaseResult(String name, Map<SimulatedLimiter, Score> scores) {
    static PhaseResult of(Scenario scenario, Scenario.Phase phase, List<ScenarioRun> runs) {
        Map<SimulatedLimiter, Score> scores = new EnumMap<>(SimulatedLimiter.class);
        runs.forEach(run -> scores.put(run.candidate(), run.score(phase)));
        return new PhaseResult(scenario.title() + (scenario.phases().size() > 1 ? ", " + phase.name() : ""), scores);
    }

    Score score(SimulatedLimiter limiter) {
        return Objects.requireNonNull(scores.get(limiter));
    }

    /** The limiters that beat the default, each with its score. */
    List<String> betterThanDefault() {
        return scores.keySet().stream()
                .filter(limiter -> score(limiter).beats(score(SimulatedLimiter.VEGAS)))
                .map(limiter -> limiter.label() + " (" + score(limiter).inWords() + ")")
                .toList();
    }
}

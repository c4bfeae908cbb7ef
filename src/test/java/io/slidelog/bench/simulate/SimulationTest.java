package io.slidelog.bench.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SimulationTest {
    private static Run.Score score(Setup setup, Scenario scenario, Candidate candidate) {
        return Simulation.run(setup, scenario, candidate)
                .score(scenario.phases().get(0));
    }

    @ParameterizedTest
    @CsvSource({"1,32,20,0.5", "2,32,20,0.5", "3,10,5,0.25", "4,16,1000,0", "5,12,50,0.8", "6,100,100,0.4"})
    void theDefaultMeetsItsTarget(long seed, int workers, int latencyMillis, double spread) {
        Setup setup = new Setup(seed, workers, latencyMillis, spread);
        for (Scenario scenario : EnumSet.complementOf(EnumSet.of(Scenario.SHARED))) {
            Run run = Simulation.run(setup, scenario, Candidate.VEGAS);
            for (Scenario.Phase phase : scenario.phases()) {
                assertThat(run.score(phase).goodput())
                        .as("%s %s", scenario, phase)
                        .isGreaterThanOrEqualTo(0.9);
                assertThat(run.score(phase).p99()).as("%s %s", scenario, phase).isLessThanOrEqualTo(2);
            }
        }
    }

    @Test
    void anIdleDependencyShowsItsUnloadedP99() {
        Run.Score score = score(new Setup(1, 200, 20, 0.5), Scenario.SPARSE, Candidate.NONE);
        assertThat(score.p99()).isCloseTo(1, within(0.05));
        assertThat(score.goodput()).isCloseTo(1, within(0.01));
        assertThat(score.rejected()).isZero();
    }

    @Test
    void aSaturatedDependencyServesItsCapacity() {
        Run.Score score = score(new Setup(1, 32, 20, 0.5), Scenario.STEADY, Candidate.FIXED);
        assertThat(score.goodput()).isCloseTo(1, within(0.01));
        assertThat(score.rejected()).isCloseTo(0.5, within(0.01));
    }

    @Test
    void withNoLimitEveryCallTimesOut() {
        Run.Score score = score(new Setup(1, 8, 20, 0), Scenario.STEADY, Candidate.NONE);
        assertThat(score.goodput()).isZero();
        assertThat(score.p99()).isCloseTo(Setup.TIMEOUT_IN_SERVICE_TIMES, within(0.1));
    }

    @Test
    void netflixIsNoStrawMan() {
        Setup setup = new Setup(1, 32, 20, 0.5);
        for (Candidate rival : List.of(
                Candidate.NETFLIX_VEGAS_WINDOWED,
                Candidate.NETFLIX_GRADIENT2_WINDOWED,
                Candidate.NETFLIX_AIMD_WINDOWED)) {
            assertThat(score(setup, Scenario.STEADY, rival).meetsTarget())
                    .as("%s", rival)
                    .isTrue();
        }
    }

    @Test
    void theSeedAloneDecidesThePage() throws Exception {
        assertThat(page(1).equals(page(1))).isTrue();
        assertThat(page(1).equals(page(2).replace("--seed 2", "--seed 1"))).isFalse();
    }

    private static String page(long seed) throws Exception {
        return Comparison.simulate(new Setup(seed, 4, 20, 0.5), List.of(Scenario.STEADY))
                .html(List.of());
    }
}

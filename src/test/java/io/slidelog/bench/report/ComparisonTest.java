package io.slidelog.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender.Kind;
import io.slidelog.bench.results.Contender.Promise;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private final Runs old = new Runs().exact("a", 99, 100, 101);

    private Comparison to(Runs newer) {
        return new Comparison(old.results(), newer.results(), 10);
    }

    @Test
    void aRunDoesNotDifferFromItself() {
        var results = FullRun.runs().results();
        var comparison = new Comparison(results, results, 0);

        assertThat(comparison.regressed()).isFalse();
        assertThat(comparison.text()).hasLineCount(1).contains("0 changed beyond noise");
    }

    @Test
    void onlyASlowdownPastBothNoiseAndTheThresholdFails() {
        assertThat(to(new Runs().exact("a", 110, 111, 112)).text()).contains("+11.0%  REGRESSION");
        assertThat(to(new Runs().exact("a", 110, 111, 112)).regressed()).isTrue();

        assertThat(to(new Runs().exact("a", 108, 109, 110)).text()).contains("+9.0%  worse");
        assertThat(to(new Runs().exact("a", 108, 109, 110)).regressed()).isFalse();
        assertThat(to(new Runs().exact("a", 49, 50, 51)).text()).contains("-50.0%  better");
        assertThat(to(new Runs().exact("a", 49, 50, 51)).regressed()).isFalse();
        assertThat(to(new Runs().exact("a", 110, 150, 190)).text()).contains("0 changed beyond noise");
    }

    @Test
    void aSingleForkCannotHideASlowdown() {
        Comparison comparison = to(new Runs().exact("a", 300));

        assertThat(comparison.regressed()).isTrue();
        assertThat(comparison.text()).contains("Warning: a single fork");
    }

    @Test
    void aSlowerFloorIsShownButFailsNothing() {
        old.add("floor", Kind.FLOOR, Promise.NONE, 10, 10);
        Comparison comparison = to(new Runs().exact("a", 99, 100, 101).add("floor", Kind.FLOOR, Promise.NONE, 20, 20));

        assertThat(comparison.regressed()).isFalse();
        assertThat(comparison.text()).contains("+100.0%  no limiter");
    }

    @Test
    void moreMemoryOrANewlyBrokenPromiseFails() {
        old.memory("a", 40, 900).audit("a", 2, 0, 0);

        assertThat(to(new Runs().exact("a", 99, 100, 101).memory("a", 41, 900)).regressed())
                .isFalse();
        assertThat(to(new Runs().exact("a", 99, 100, 101).memory("a", 60, 900)).regressed())
                .isTrue();
        assertThat(to(new Runs().exact("a", 9, 10, 11).audit("a", 2, 1, 0)).regressed())
                .isTrue();
    }

    @Test
    void warnsOfAnotherMachineAndOfWhatWasNotCompared() {
        var newer = new Runs().exact("a", 99, 100, 101).exact("b", 1, 2);
        newer.cores = 32;

        assertThat(to(newer).text())
                .contains("Warning: the machines differ", "2 cores before", "32 cores now", "1 only in the new");
    }

    @Test
    void cellsMatchThoughASeedDrewOtherKeysButNotUnderAnotherLimit() {
        assertThat(to(under(999_880, 100)).regressed()).isTrue();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> to(under(Runs.MILLION, 10)))
                .withMessageContaining("no timing in common");
    }

    private static Runs under(int keys, int limit) {
        var runs = new Runs().exact("a", 1);
        runs.timings.clear();
        var cell =
                new Cell("uniform", Cell.Dispatch.DIRECT, 2, Runs.MILLION, keys, limit, Runs.MINUTE, Cell.Sweep.NONE);
        return runs.time("a", cell, 1, 200, 201);
    }
}

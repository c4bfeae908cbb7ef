package io.slidelog.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.bench.report.Answer.Verdict;
import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Cell.Dispatch;
import io.slidelog.bench.results.Contender.Kind;
import io.slidelog.bench.results.Contender.Promise;
import io.slidelog.bench.results.Requirements;
import io.slidelog.bench.results.Requirements.Need;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class RecommendationTest {
    private final Runs runs = new Runs();

    private Answer answer(Need need, Priority priority) {
        var figures = new Figures(runs.results());
        return Answer.of(figures, Recommendation.of(figures, Runs.HEADLINE, need, priority));
    }

    private Answer answer() {
        return answer(Need.EXACT, Priority.SPEED);
    }

    private List<String> losses(String pick) {
        return Losses.of(new Figures(runs.results()), pick, Need.EXACT);
    }

    @Test
    void anotherDesignThanLockFreeCanWin() {
        runs.exact("lock-free", 299, 300, 301).exact("hash-locked", 99, 100, 101);

        assertThat(answer().headline()).isEqualTo("Use hash-locked");
        assertThat(answer().why()).contains("100 ns", "Next is lock-free at 300 ns (3.00×)");
    }

    @Test
    void overlappingIntervalsTieWithTheLeaderAndATieDoesNotChain() {
        // Each interval is its mean give or take 12.4, so c overlaps b but not a.
        runs.exact("c", 135, 140, 145).exact("b", 115, 120, 125).exact("a", 95, 100, 105);

        assertThat(answer().verdict()).isEqualTo(Verdict.TIE);
        assertThat(answer().headline()).isEqualTo("A tie: a and b");
        assertThat(answer().pick()).isEqualTo("a");
    }

    @Test
    void aSingleForkDecidesNothing() {
        runs.exact("a", 100).exact("b", 900);

        assertThat(answer().headline()).isEqualTo("Undecided: a leads");
        assertThat(losses("a")).singleElement().asString().contains("cannot show");
    }

    @Test
    void aSmokeRunNeverSaysToUseAnything() {
        runs.exact("a", 99, 100, 101).exact("b", 899, 900, 901).evidence = false;

        assertThat(Report.ranking(runs.results())).contains("No evidence").doesNotContain("Use a");
    }

    @Test
    void otherWorkOnTheMachineIsWarnedOf() {
        runs.exact("a", 99, 100, 101);
        assertThat(Report.ranking(runs.results())).doesNotContain("Busy machine");

        runs.load = 0.5;
        assertThat(Report.ranking(runs.results())).contains("Busy machine: other work used 50");
    }

    @ParameterizedTest
    @EnumSource
    void theRacyTheFloorThePoolAndBatchesNeverWinEvenWithACleanAudit(Need need) {
        runs.add("racy", Kind.DESIGN, Promise.NONE, 1, 1).audit("racy", 2, 0, 0);
        runs.add("floor", Kind.FLOOR, Promise.EXACT, 1, 1)
                .add("pool", Kind.HARNESS, Promise.EXACT, 1, 1)
                .add("batched", Kind.BATCHED, Promise.EXACT, 1, 1);
        assertThat(answer(need, Priority.SPEED).verdict()).isEqualTo(Verdict.NONE);

        runs.exact("slow", 900, 901).exact("slower", 9000, 9001);
        assertThat(answer(need, Priority.SPEED).headline()).isEqualTo("Use slow");
        assertThat(answer(need, Priority.SPEED).ruledOut())
                .singleElement()
                .asString()
                .startsWith("racy: ");
        assertThat(losses("slow")).singleElement().asString().startsWith("No limiter that qualifies");
    }

    @ParameterizedTest
    @CsvSource({"EXACT, log", "NEVER_OVER, queue", "APPROXIMATE, bucket"})
    void aWeakerPromiseWinsOnlyIfItIsEnough(Need need, String winner) {
        runs.exact("log", 300, 301)
                .add("queue", Kind.DESIGN, Promise.NEVER_OVER, 200, 201)
                .audit("queue", 2, 0, 5)
                .add("bucket", Kind.PEER, Promise.RATE_AND_BURST, 100, 101)
                .audit("bucket", 2, 500, 5);

        assertThat(answer(need, Priority.SPEED).headline()).isEqualTo("Use " + winner);
    }

    @ParameterizedTest
    @CsvSource({
        "EXACT, 1, 0, honest",
        "EXACT, 0, 1, honest",
        "EXACT, 0, 0, mine",
        "NEVER_OVER, 1, 0, honest",
        "NEVER_OVER, 0, 1, mine",
        "APPROXIMATE, 1, 0, honest"
    })
    void theAuditOverrulesAClaimToBeExact(Need need, long over, long early, String winner) {
        runs.exact("honest", 300, 301).add("mine", Kind.USER, Promise.EXACT, 100, 101);
        runs.audit("mine", 1, 0, 0).audit("mine", 2, over, early);

        assertThat(answer(need, Priority.SPEED).pick()).isEqualTo(winner);
    }

    @Test
    void whatRefusesNothingIsNoLimiter() {
        runs.add("open", Kind.USER, Promise.RATE_AND_BURST, 1, 1);
        runs.audits.add(new Audit("open", 1, 100, 1000, 5000, 5000, 4900, 0, 5000));

        assertThat(answer(Need.APPROXIMATE, Priority.SPEED).ruledOut())
                .containsExactly("open: refused nothing in the audit.");
    }

    @Test
    void nothingWinsByRefusingWhatTheLimitAllows() {
        runs.exact("log", 300, 301).add("pacer", Kind.PEER, Promise.RATE_AND_BURST, 1);
        runs.timings.remove(1);
        runs.time("pacer", Runs.HEADLINE, 0.2, 100, 101);
        assertThat(answer(Need.APPROXIMATE, Priority.SPEED).warnings())
                .anyMatch(warning -> warning.startsWith("Other work: pacer"));

        runs.audit("pacer", 1, 0, 500);
        assertThat(answer(Need.APPROXIMATE, Priority.SPEED).ruledOut())
                .containsExactly("pacer: refuses early, and here admitted only 20%.");
    }

    @Test
    void boundsAreInclusiveUseTheWorstScenarioAndAreNotMetByWhatWasNotMeasured() {
        runs.exact("big", 10, 11).memory("big", 200.5, 0).latency("big", "uniform", 1);
        runs.exact("jerky", 20, 21).memory("jerky", 1, 0);
        runs.latency("jerky", "uniform", 1).latency("jerky", "churn", 5001);
        runs.exact("unknown", 30, 31);
        runs.exact("fits", 900, 901).memory("fits", 200, 0).latency("fits", "uniform", 5000);

        runs.requirements = new Requirements(Need.EXACT, 200L, 5000L);
        assertThat(answer().headline()).isEqualTo("Use fits");
        assertThat(answer().ruledOut()).hasSize(3).anyMatch(line -> line.contains("5,001 ns, over the bound"));

        runs.requirements = new Requirements(Need.EXACT, 199L, 5000L);
        assertThat(answer().headline()).isEqualTo("None qualifies");
        assertThat(answer().pick()).isEmpty();
    }

    @Test
    void whatMattersMostDecidesAndACloseFigureGoesToTheFaster() {
        runs.exact("fast", 100, 101).memory("fast", 104, 900).latency("fast", "uniform", 9000);
        runs.exact("small", 200, 201).memory("small", 100, 400).latency("small", "uniform", 9000);
        runs.exact("smooth", 300, 301).memory("smooth", 106, 900).latency("smooth", "uniform", 1000);

        assertThat(answer(Need.EXACT, Priority.FULL_MEMORY).headline()).isEqualTo("Use small");
        assertThat(answer(Need.EXACT, Priority.LATENCY).headline()).isEqualTo("Use smooth");
        assertThat(answer(Need.EXACT, Priority.IDLE_MEMORY).headline()).isEqualTo("A tie: fast and small");
    }

    @Test
    void saysWhereThePickLosesBeyondNoise() {
        var hot = Runs.cell("hot", Dispatch.DIRECT, 2);
        var zipf = Runs.cell("zipf", Dispatch.DIRECT, 2);
        runs.exact("a", 99, 100, 101).time("a", hot, 1, 59, 60, 61).time("a", zipf, 1, 50, 60, 70);
        runs.exact("b", 299, 300, 301).time("b", hot, 1, 19, 20, 21).time("b", zipf, 1, 45, 55, 65);
        runs.add("bucket", Kind.PEER, Promise.RATE_AND_BURST, 299, 300, 301);
        runs.memory("a", 40, 900).memory("b", 200, 900).memory("bucket", 40, 50);

        assertThat(losses("a"))
                .containsExactly(
                        "b is faster in 1 of 3 timings (up to 3.00×, on hot, direct, 2 threads).",
                        "bucket, which is ruled out, needs less memory per full key (50.0 B against 900 B).");
    }

    @Test
    void warnsOfNoiseOfMoreThreadsThanCoresAndOfAMissingAuditButNotOtherwise() {
        runs.exact("a", 99, 100, 101).audit("a", 2, 0, 0);
        assertThat(answer().warnings()).isEmpty();

        runs.exact("b", 50, 100, 150).cores = 1;
        assertThat(answer().warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).startsWith("More threads than cores"),
                        warning -> assertThat(warning).startsWith("Noisy").contains("b (±124%)"),
                        warning -> assertThat(warning).startsWith("Not audited").contains("of b on trust"));
    }
}

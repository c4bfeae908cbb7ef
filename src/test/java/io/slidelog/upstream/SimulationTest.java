package io.slidelog.upstream;

import static io.slidelog.upstream.VirtualTime.MILLISECOND;
import static io.slidelog.upstream.VirtualTime.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.upstream.StrictQuota.Algorithm;
import io.slidelog.upstream.StrictQuota.Answer;
import io.slidelog.upstream.StrictQuota.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Sixteen callers who never rest, against strict servers in seeded virtual time. Each way takes 1 to 30 ms. */
class SimulationTest {
    private static final int SEEDS = 3;

    static List<Arguments> servers() {
        List<Arguments> servers = new ArrayList<>();
        for (Algorithm algorithm : Algorithm.values()) {
            for (Style dialect : List.of(Style.PAIRS, Style.DRAFT_10, Style.DRAFT_12)) {
                servers.add(Arguments.of(algorithm, dialect));
            }
        }
        return servers;
    }

    @ParameterizedTest
    @MethodSource("servers")
    void usesNineTenthsOfTheQuotaAndMeetsNoRefusal(Algorithm algorithm, Style dialect) {
        for (int seed = 0; seed < SEEDS; seed++) {
            for (boolean spread : new boolean[] {false, true}) {
                for (String limits : List.of("40/1s", "30/1s 200/10s")) {
                    StrictQuota quota = new StrictQuota(algorithm, dialect, limits, "");
                    Run run = new Run(quota, seed, spread, caller -> "m" + caller % 3);
                    run.time.advance(30 * SECOND);
                    String what = limits + ", seed " + seed + ", spread " + spread;
                    assertThat(quota.refused()).as(what).isZero();
                    assertThat(run.successes.size())
                            .as(what)
                            .isGreaterThanOrEqualTo(limits.equals("40/1s") ? 1080 : 540);
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aStarvedMethodLeavesTheRestToTheOthers(Algorithm algorithm) {
        for (int seed = 0; seed < SEEDS; seed++) {
            StrictQuota quota = new StrictQuota(algorithm, Style.PAIRS, "40/1s", "12/1s");
            Run run = new Run(quota, seed, false, caller -> caller < 10 ? "popular" : "m" + caller);
            run.time.advance(30 * SECOND);
            assertThat(quota.refused()).isZero();
            assertThat(run.successes.size()).isGreaterThanOrEqualTo(1080);
        }
    }

    @ParameterizedTest
    @EnumSource
    void meetsNoRefusalWhateverTheLatencyOrWhatWasSpentBefore(Algorithm algorithm) {
        for (Style dialect : Style.values()) {
            for (int seed = 0; seed < 10; seed++) {
                StrictQuota quota = new StrictQuota(algorithm, dialect, "20/2s 50/10s", "");
                for (int i = 0; i < 2 * seed; i++) {
                    quota.arrive("m", -SECOND + 40 * MILLISECOND * i);
                }
                Run run = new Run(quota, seed, false, caller -> "m");
                run.slowestLeg = 1500 * MILLISECOND;
                run.time.advance(60 * SECOND);
                assertThat(quota.refused()).as(dialect + ", seed " + seed).isZero();
                assertThat(run.successes.size()).as(dialect + ", seed " + seed).isGreaterThan(50);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void recoversWhenAnotherClientSpendsTheSameQuota(Algorithm algorithm, Style dialect) {
        for (int seed = 0; seed < SEEDS; seed++) {
            StrictQuota quota = new StrictQuota(algorithm, dialect, "40/1s", "");
            Run run = new Run(quota, seed, false, caller -> "m");
            for (long at = 5 * SECOND; at < 20 * SECOND; at += 50 * MILLISECOND) {
                run.time.after(at, () -> quota.arrive("m", run.time.now()));
            }
            run.time.advance(45 * SECOND);

            assertThat(between(run.refusals, 5, 20))
                    .as("refusals while sharing")
                    .isPositive();
            assertThat(between(run.successes, 5, 20))
                    .as("successes while sharing")
                    .isGreaterThan(150);
            assertThat(between(run.refusals, 22, 45)).as("refusals afterwards").isZero();
            assertThat(between(run.successes, 25, 45))
                    .as("successes afterwards")
                    .isGreaterThanOrEqualTo(720);
        }
    }

    private static long between(List<Long> times, long fromSecond, long toSecond) {
        return times.stream()
                .filter(at -> at >= fromSecond * SECOND && at < toSecond * SECOND)
                .count();
    }

    private static final class Run {
        final VirtualTime time = new VirtualTime();
        final List<Long> successes = new ArrayList<>();
        final List<Long> refusals = new ArrayList<>();
        long slowestLeg = 30 * MILLISECOND;

        private final StrictQuota quota;
        private final UpstreamLimiter limiter;
        private final SplittableRandom random;

        Run(StrictQuota quota, long seed, boolean spread, IntFunction<String> methodOfCaller) {
            this.quota = quota;
            random = new SplittableRandom(seed);
            limiter = time.limiter(spread ? UpstreamLimiter.builder().spread() : UpstreamLimiter.builder(), seed);
            for (int caller = 0; caller < 16; caller++) {
                String method = methodOfCaller.apply(caller);
                time.after(0, () -> call(method));
            }
        }

        private void call(String method) {
            var unused = limiter.acquireAsync("api.test", method)
                    .thenAccept(permit -> time.after(leg(), () -> arrive(method, permit)));
        }

        private void arrive(String method, Permit permit) {
            Answer answer = quota.arrive(method, time.now());
            (answer.status() == 200 ? successes : refusals).add(time.now());
            time.after(leg(), () -> {
                permit.report(answer.status(), answer.headers());
                call(method);
            });
        }

        private long leg() {
            return random.nextLong(MILLISECOND, slowestLeg);
        }
    }
}

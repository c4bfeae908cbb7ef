package io.slidelog.bench.report;

import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Contender.Kind;
import io.slidelog.bench.results.Ratio;
import io.slidelog.bench.results.Timing;
import io.slidelog.bench.results.Timing.Fork;
import io.slidelog.bench.results.Timing.Sample;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.NormalDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Finds the timings that changed between two runs by more than noise. Three things would otherwise pass for a change.
 *
 * <p>The machine drifts. So a limiter's time is first divided, round by round, by that of an anchor whose code did not
 * change: the floor, or else another library. A change must show both in that ratio and in the time itself.
 *
 * <p>A few JVM starts can agree by luck. So no interval is taken to be narrower than is usual among those compared.
 *
 * <p>One 95% interval in twenty misses, and a run has hundreds. So all are widened by their number (Bonferroni's rule).
 */
final class TimeChanges {
    /** Fewer timings than this say nothing of the noise, which is then taken to be a doubling. */
    private static final int ENOUGH_OTHERS = 5;

    private static final NormalDistribution NORMAL = new NormalDistribution(null, 0, 1);

    private final List<Pair> pairs = new ArrayList<>();

    /** The same timing in both runs. The change and its 95% margin are logarithms of the new over the old. */
    record Pair(Timed was, Timed now, double change, double margin, boolean anchored) {
        boolean hasInterval() {
            return Double.isFinite(margin);
        }
    }

    void add(Figures before, Timed was, Figures after, Timed now) {
        double plain = Math.log(now.nanos() / was.nanos());
        Pair pair = anchor(after, now)
                .flatMap(anchor -> before.timed(anchor.id(), was.cell())
                        .filter(old -> old.timing().paired())
                        .map(old -> Ratio.unpaired(over(now, anchor), over(was, old))))
                .map(ratio -> new Pair(was, now, lesser(plain, Math.log(ratio.value())), margin(ratio), true))
                .orElseGet(() -> new Pair(was, now, plain, margin(Ratio.unpaired(now.timing(), was.timing())), false));
        pairs.add(pair);
    }

    List<Pair> all() {
        return pairs;
    }

    List<Pair> beyondNoise() {
        if (pairs.isEmpty()) {
            return List.of();
        }
        double widening = quantile(1 - 0.025 / pairs.size()) / quantile(0.975);
        double anchored = usualMargin(true);
        double plain = usualMargin(false);
        return pairs.stream()
                .filter(pair -> Math.abs(pair.change())
                        > widening
                                * (pair.hasInterval()
                                        ? Math.max(pair.anchored() ? anchored : plain, pair.margin())
                                        : marginFromOthers(pair)))
                .toList();
    }

    /** One JVM start gives no interval. The other contenders' changes then show the noise, as few of them are real. */
    private double marginFromOthers(Pair pair) {
        List<Pair> others = pairs.stream()
                .filter(other -> !other.now().id().equals(pair.now().id()))
                .toList();
        return others.size() < ENOUGH_OTHERS
                ? Math.log(2)
                : 2 * percentile(others.stream(), other -> Math.abs(other.change()), 80);
    }

    private double usualMargin(boolean anchored) {
        return percentile(
                pairs.stream().filter(pair -> pair.hasInterval() && pair.anchored() == anchored), Pair::margin, 50);
    }

    private static Optional<Timed> anchor(Figures figures, Timed row) {
        return Stream.of(Kind.FLOOR, Kind.PEER)
                .flatMap(kind -> figures.in(row.cell()).stream()
                        .filter(other -> other.contender().kind() == kind))
                .filter(other -> !other.equals(row) && other.timing().paired() && Figures.limits(row.contender()))
                .findFirst();
    }

    /** A timing whose samples are in billionths of the anchor's time in the same round. */
    private static Timing over(Timed row, Timed anchor) {
        List<Fork> own = row.timing().forks();
        List<Fork> others = anchor.timing().forks();
        return new Timing(
                row.id(),
                row.cell(),
                IntStream.range(0, Math.min(own.size(), others.size()))
                        .mapToObj(start ->
                                over(own.get(start).samples(), others.get(start).samples()))
                        .toList(),
                false);
    }

    private static Fork over(List<Sample> own, List<Sample> others) {
        return new Fork(IntStream.range(0, Math.min(own.size(), others.size()))
                .mapToDouble(round ->
                        1e9 * own.get(round).nanos() / others.get(round).nanos())
                .mapToObj(billionths -> new Sample((long) Math.ceil(billionths), 0, 0, 0))
                .toList());
    }

    /** The change that both figures show. */
    private static double lesser(double first, double second) {
        return first * second <= 0 ? 0 : Math.abs(first) < Math.abs(second) ? first : second;
    }

    private static double margin(Ratio ratio) {
        return Math.log(ratio.high() / ratio.value());
    }

    private static double percentile(Stream<Pair> pairs, ToDoubleFunction<Pair> figure, double percent) {
        return StatUtils.percentile(pairs.mapToDouble(figure).toArray(), percent);
    }

    private static double quantile(double probability) {
        return NORMAL.inverseCumulativeProbability(probability);
    }
}

package io.slidelog.bench.report;

import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Requirements.Need;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Where a recommended limiter loses: everything in the run at which a rival is clearly better. */
final class Losses {
    private record Duel(Timed pick, Timed rival) {}

    /** A rival's best showing in one measure; {@code margin} is the pick's figure over the rival's. */
    private record Loss(String rival, Priority measure, double margin, String text) {}

    private Losses() {}

    /**
     * A sentence for each qualifying rival that beats it anywhere, and then for the best in each measure of those that
     * are ruled out, which shows what the promise costs. Never empty.
     */
    static List<String> of(Figures figures, String pick, Need need) {
        var qualified = new ArrayList<Loss>();
        var ruledOut = new ArrayList<Loss>();
        boolean judged = false;
        for (Contender rival : figures.results().contenders()) {
            if (rival.kind().competes()
                    && rival.promise() != Contender.Promise.NONE
                    && !rival.id().equals(pick)) {
                List<Duel> duels = duels(figures, pick, rival.id());
                judged |= duels.stream().anyMatch(duel -> duel.pick().time().hasInterval());
                boolean qualifies =
                        Recommendation.objection(figures, rival, need).isEmpty();
                (qualifies ? qualified : ruledOut).addAll(losses(figures, duels));
            }
        }
        var sentences = new ArrayList<>(sentences(qualified, ""));
        if (!judged) {
            sentences.add("This run cannot show where it loses on time: that takes a rival, and several forks.");
        } else if (sentences.isEmpty()) {
            sentences.add("No limiter that qualifies clearly beats it in anything that this run measured.");
        }
        List<Loss> best = TimeSections.groups(ruledOut, loss -> loss.measure().name()).stream()
                .map(losses -> Collections.max(losses, Comparator.comparingDouble(Loss::margin)))
                .toList();
        sentences.addAll(sentences(best, ", which is ruled out,"));
        return sentences;
    }

    private static List<String> sentences(List<Loss> losses, String aside) {
        return TimeSections.groups(losses, Loss::rival).stream()
                .map(own -> own.get(0).rival() + aside + " "
                        + Words.list(own.stream().map(Loss::text).toList()) + ".")
                .toList();
    }

    private static List<Duel> duels(Figures figures, String pick, String rival) {
        var duels = new ArrayList<Duel>();
        for (Cell cell : figures.cells()) {
            figures.timed(pick, cell)
                    .flatMap(ours -> figures.timed(rival, cell).map(theirs -> new Duel(ours, theirs)))
                    .ifPresent(duels::add);
        }
        return duels;
    }

    private static List<Loss> losses(Figures figures, List<Duel> duels) {
        var losses = new ArrayList<Loss>();
        for (Priority measure : Priority.values()) {
            List<Duel> lost = duels.stream()
                    .filter(duel -> measure.beats(duel.rival(), duel.pick(), figures))
                    .toList();
            if (lost.isEmpty()) {
                continue;
            }
            Duel worst = Collections.max(
                    lost,
                    Comparator.comparingDouble(
                            duel -> duel.pick().mean() / duel.rival().mean()));
            double ours = measure.of(worst.pick(), figures).orElseThrow();
            double theirs = measure.of(worst.rival(), figures).orElseThrow();
            String text = measure == Priority.SPEED
                    ? "is faster in " + lost.size() + " of " + Words.count(duels.size(), "timing") + " (up to "
                            + Words.times(ours / theirs) + ", on "
                            + Words.cell(worst.pick().timing().cell())
                            + (figures.didOtherWork(worst.rival()) ? ", where it did other work)" : ")")
                    : (measure == Priority.LATENCY ? "has a lower " : "needs less ") + measure.label() + " ("
                            + measure.format(theirs) + " against " + measure.format(ours) + ")";
            losses.add(new Loss(worst.rival().id(), measure, ours / theirs, text));
        }
        return losses;
    }
}

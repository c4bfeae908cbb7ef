package io.slidelog.bench.report;

import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Requirements.Need;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Where a recommended limiter loses: everything in the run at which a rival is clearly better. */
final class Losses {
    private record Duel(Timed pick, Timed rival) {
        double ratio() {
            return pick.mean() / rival.mean();
        }
    }

    private Losses() {}

    /** A sentence for each rival that beats it anywhere, those that qualify first; never empty. */
    static List<String> of(Figures figures, String pick, Need need) {
        var qualified = new ArrayList<String>();
        var others = new ArrayList<String>();
        boolean judged = false;
        for (Contender rival : figures.results().contenders()) {
            if (!rival.kind().competes()
                    || rival.promise() == Contender.Promise.NONE
                    || rival.id().equals(pick)) {
                continue;
            }
            List<Duel> duels = duels(figures, pick, rival.id());
            judged |= duels.stream().anyMatch(duel -> duel.pick().time().hasInterval());
            List<String> wins = wins(figures, duels);
            if (wins.isEmpty()) {
                continue;
            }
            if (Recommendation.objection(figures, rival, need).isEmpty()) {
                qualified.add(rival.id() + " " + Words.list(wins) + ".");
            } else {
                others.add(rival.id() + " (ruled out) " + Words.list(wins) + ".");
            }
        }
        if (!judged) {
            qualified.add("This run cannot show where it loses on time: that takes a rival, and several forks.");
        } else if (qualified.isEmpty()) {
            qualified.add("No limiter that qualifies clearly beats it in any timing, in memory or in p99.");
        }
        qualified.addAll(others);
        return qualified;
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

    private static List<String> wins(Figures figures, List<Duel> duels) {
        var wins = new ArrayList<String>();
        for (Priority measure : Priority.values()) {
            List<Duel> lost = duels.stream()
                    .filter(duel -> measure.beats(duel.rival(), duel.pick(), figures))
                    .toList();
            Optional<Duel> worst = lost.stream().max(Comparator.comparingDouble(Duel::ratio));
            if (worst.isEmpty()) {
                continue;
            }
            Duel duel = worst.get();
            if (measure == Priority.SPEED) {
                wins.add("is faster in " + lost.size() + " of " + Words.count(duels.size(), "timing") + " (up to "
                        + Words.times(duel.ratio()) + ", on "
                        + Words.cell(duel.pick().timing().cell()) + ")");
            } else {
                wins.add("has a lower " + measure.label() + " ("
                        + measure.format(measure.of(duel.rival(), figures).orElseThrow()) + " against "
                        + measure.format(measure.of(duel.pick(), figures).orElseThrow()) + ")");
            }
        }
        return wins;
    }
}

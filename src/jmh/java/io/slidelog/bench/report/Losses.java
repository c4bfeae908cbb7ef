package io.slidelog.bench.report;

import io.slidelog.bench.page.Entry;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Table.Kind;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Requirements.Need;
import io.slidelog.bench.results.Skipped;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Where a recommended limiter loses: every figure of the run in which a rival is clearly better.
 *
 * @param sentences one for each measure in which it is beaten. It names every rival that qualifies, and the best of
 *     those that are ruled out, which shows what the promise costs. Never empty.
 * @param table a row for each figure in which it is beaten
 */
record Losses(String pick, List<String> sentences, Table table) {
    /** The pick's figure beside a rival's. */
    private record Duel(Reading ours, Reading theirs, boolean qualifies) {
        boolean lost() {
            return theirs.beats(ours);
        }

        /** The one is added so that a figure of zero can be set against another. */
        double margin() {
            return (ours.value() + 1) / (theirs.value() + 1);
        }

        String rival() {
            return theirs.contender();
        }

        Quantity quantity() {
            return ours.quantity();
        }
    }

    static Losses of(Figures figures, List<Reading> readings, String pick, Need need) {
        List<Duel> duels = duels(figures, readings, pick, need);
        List<Duel> lost = duels.stream().filter(Duel::lost).toList();

        List<Duel> toQualified = only(lost, Duel::qualifies);
        var sentences = new ArrayList<String>();
        if (duels.stream().noneMatch(Losses::hasInterval)) {
            sentences.add("This run cannot show where it loses on time: that takes a rival, and several JVM starts.");
        } else if (toQualified.isEmpty()) {
            sentences.add("No limiter that qualifies clearly beats it in anything that this run measured.");
        } else if (toQualified.stream().noneMatch(duel -> duel.quantity() == Quantity.TIME)) {
            sentences.add("No limiter that qualifies is clearly faster on any workload of this run.");
        }
        for (List<Duel> alike : Figures.groups(lost, Duel::quantity)) {
            String label = alike.get(0).quantity().label();
            sentences.add(Character.toUpperCase(label.charAt(0)) + label.substring(1) + ":"
                    + clause(figures, only(alike, Duel::qualifies), duels, "")
                    + clause(
                            figures,
                            byTheBest(only(alike, duel -> !duel.qualifies())),
                            duels,
                            ", which is ruled out,"));
        }
        sentences.addAll(unmeasured(figures, pick));
        if (figures.results().contender(pick).kind() == Contender.Kind.DESIGN) {
            sentences.addAll(RedisSection.losses(figures.results().redis()));
        }
        return new Losses(pick, sentences, table(figures, pick, lost));
    }

    private static List<Duel> duels(Figures figures, List<Reading> readings, String pick, Need need) {
        var wishes = new Wishes(need, Priority.SPEED, Wishes.NO_BUDGET);
        Map<String, Boolean> qualifies = new HashMap<>();
        for (Contender rival : figures.results().contenders()) {
            if (rival.kind().competes() && rival.promise() != Contender.Promise.NONE) {
                qualifies.put(
                        rival.id(),
                        Recommendation.objection(figures, rival, wishes).isEmpty());
            }
        }
        qualifies.remove(pick);
        var duels = new ArrayList<Duel>();
        for (List<Reading> alike : Figures.groups(readings, each -> List.of(each.quantity(), each.place()))) {
            for (Reading ours : only(alike, each -> each.contender().equals(pick))) {
                only(alike, each -> qualifies.containsKey(each.contender()))
                        .forEach(theirs ->
                                duels.add(new Duel(ours, theirs, qualifies.getOrDefault(theirs.contender(), false))));
            }
        }
        duels.sort(Comparator.comparing(Duel::quantity));
        return duels;
    }

    private static boolean hasInterval(Duel duel) {
        Timed ours = duel.ours().timed();
        Timed theirs = duel.theirs().timed();
        return ours != null && theirs != null && ours.over(theirs).hasInterval();
    }

    private static List<Duel> byTheBest(List<Duel> lost) {
        return lost.isEmpty()
                ? lost
                : only(lost, duel -> duel.rival().equals(worst(lost).rival()));
    }

    /** Who wins by one quantity, how often, and the largest of the wins. Empty if nobody does. */
    private static String clause(Figures figures, List<Duel> lost, List<Duel> all, String aside) {
        if (lost.isEmpty()) {
            return "";
        }
        Duel worst = worst(lost);
        List<String> rivals = lost.stream().map(Duel::rival).distinct().toList();
        long cases = lost.stream().map(Duel::ours).distinct().count();
        long tried = all.stream()
                .filter(duel -> duel.quantity() == worst.quantity() && rivals.contains(duel.rival()))
                .map(Duel::ours)
                .distinct()
                .count();
        String place = worst.ours().place();
        return " " + Words.list(rivals) + aside + (rivals.size() == 1 ? " does better" : " do better")
                + (tried > 1 ? " in " + cases + " of " + tried + " cases," : "")
                + (place.isEmpty() ? "" : (cases > 1 ? " most on " : " on ") + place)
                + " (" + (rivals.size() == 1 ? "" : worst.rival() + ", ")
                + worst.theirs().text() + " against "
                + worst.ours().text() + doubt(figures, worst) + ").";
    }

    private static String doubt(Figures figures, Duel duel) {
        Timed theirs = duel.theirs().timed();
        return theirs != null && figures.didOtherWork(theirs)
                ? ", but it admitted " + Words.percent(theirs.shareAdmitted())
                : "";
    }

    private static List<String> unmeasured(Figures figures, String pick) {
        List<Skipped> own =
                only(figures.results().skipped(), each -> each.contender().equals(pick));
        return Figures.groups(own, Skipped::reason).stream()
                .map(alike -> "It has no figure for "
                        + String.join(
                                "; ",
                                alike.stream()
                                        .map(each -> RunFacts.what(figures, each))
                                        .toList()) + ": "
                        + alike.get(0).reason() + ".")
                .toList();
    }

    private static Table table(Figures figures, String pick, List<Duel> lost) {
        return Table.of(List.copyOf(Figures.groups(lost, Duel::ours)))
                .column(
                        "Measure",
                        Kind.TEXT,
                        alike -> new Entry(alike.get(0).quantity().label())
                                .noting(alike.get(0).ours().place()))
                .number(pick, alike -> alike.get(0).ours().text())
                .column("Best that qualifies", Kind.NUMBER, alike -> best(figures, only(alike, Duel::qualifies)))
                .column("Best ruled out", Kind.NUMBER, alike -> best(figures, only(alike, duel -> !duel.qualifies())))
                .build();
    }

    private static Entry best(Figures figures, List<Duel> lost) {
        if (lost.isEmpty()) {
            return Entry.ABSENT;
        }
        Duel duel = worst(lost);
        Timed ours = duel.ours().timed();
        Timed theirs = duel.theirs().timed();
        String ratio = duel.quantity() == Quantity.TIME && ours != null && theirs != null
                ? ", " + Terms.ratio(ours.over(theirs)) + " as fast"
                : "";
        return new Entry(duel.theirs().text()).noting(duel.rival() + ratio + doubt(figures, duel));
    }

    private static Duel worst(List<Duel> lost) {
        return Collections.max(lost, Comparator.comparingDouble(Duel::margin));
    }

    private static <T> List<T> only(List<T> items, Predicate<T> wanted) {
        return items.stream().filter(wanted).toList();
    }
}

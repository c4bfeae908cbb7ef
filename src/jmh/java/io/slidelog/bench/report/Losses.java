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
 * @param sentences one for each qualifying rival that beats it anywhere, and then for the best in each measure of those
 *     that are ruled out, which shows what the promise costs; never empty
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

        Gauge gauge() {
            return ours.gauge();
        }
    }

    static Losses of(Figures figures, List<Reading> readings, String pick, Need need) {
        List<Duel> duels = duels(figures, readings, pick, need);
        List<Duel> lost = duels.stream().filter(Duel::lost).toList();

        var sentences = new ArrayList<>(sentences(figures, only(lost, Duel::qualifies), duels, ""));
        if (duels.stream().noneMatch(Losses::hasInterval)) {
            sentences.add("This run cannot show where it loses on time: that takes a rival, and several JVM starts.");
        } else if (sentences.isEmpty()) {
            sentences.add("No limiter that qualifies clearly beats it in anything that this run measured.");
        }
        List<Duel> ruledOut = only(lost, duel -> !duel.qualifies());
        List<Duel> byTheBest = Figures.groups(ruledOut, Duel::gauge).stream()
                .flatMap(alike ->
                        only(alike, duel -> duel.rival().equals(worst(alike).rival())).stream())
                .toList();
        sentences.addAll(sentences(figures, byTheBest, duels, ", which is ruled out,"));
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
        for (List<Reading> alike : Figures.groups(readings, each -> List.of(each.gauge(), each.place()))) {
            for (Reading ours : only(alike, each -> each.contender().equals(pick))) {
                only(alike, each -> qualifies.containsKey(each.contender()))
                        .forEach(theirs ->
                                duels.add(new Duel(ours, theirs, qualifies.getOrDefault(theirs.contender(), false))));
            }
        }
        duels.sort(Comparator.comparing(Duel::gauge));
        return duels;
    }

    private static boolean hasInterval(Duel duel) {
        Timed ours = duel.ours().timed();
        Timed theirs = duel.theirs().timed();
        return ours != null && theirs != null && ours.over(theirs).hasInterval();
    }

    private static List<String> sentences(Figures figures, List<Duel> lost, List<Duel> all, String aside) {
        return Figures.groups(lost, Duel::rival).stream()
                .map(own -> own.get(0).rival() + aside + " does better on "
                        + Words.list(Figures.groups(own, Duel::gauge).stream()
                                .map(alike -> clause(figures, alike, all))
                                .toList())
                        + ".")
                .toList();
    }

    /** One rival's wins by one gauge, with the largest of them. */
    private static String clause(Figures figures, List<Duel> lost, List<Duel> all) {
        Duel worst = worst(lost);
        int tried = only(
                        all,
                        duel -> duel.gauge() == worst.gauge() && duel.rival().equals(worst.rival()))
                .size();
        String place = worst.ours().place();
        return worst.gauge().label() + (tried > 1 ? " in " + lost.size() + " of " + tried + " cases" : "") + " ("
                + (lost.size() > 1 ? "most " : "") + (place.isEmpty() ? "" : "on " + place + ": ")
                + worst.theirs().text() + " against " + worst.ours().text() + doubt(figures, worst) + ")";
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
                        alike -> new Entry(alike.get(0).gauge().label())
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
        String ratio = duel.gauge() == Gauge.TIME && ours != null && theirs != null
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

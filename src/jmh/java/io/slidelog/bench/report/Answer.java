package io.slidelog.bench.report;

import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Requirements;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A {@link Recommendation} in words, which every view prints as they are.
 *
 * @param pick the id of the winner, or of the fastest of those that tie; empty if nothing qualifies
 */
record Answer(
        Verdict verdict,
        String pick,
        String headline,
        String why,
        List<Bar> bars,
        List<Stat> stats,
        List<String> warnings,
        List<String> ruledOut) {
    /** An interval wider than this share of the mean, each way, is noisy. */
    private static final double NOISY = 0.2;

    enum Verdict {
        WINNER,
        TIE,
        NONE
    }

    /** A limiter that qualifies, with its figure as text and in percent of the worst. */
    record Bar(String id, String value, long percent, boolean leads) {}

    record Stat(String value, String label) {}

    static Answer of(Figures figures, Recommendation rule) {
        List<String> ruledOut = ruledOut(rule.dropped());
        List<String> warnings = warnings(figures, rule);
        if (rule.tied().isEmpty()) {
            String why = "No limiter of this run both gives " + asked(figures, rule) + " and has a figure for "
                    + rule.priority().label() + " on " + Words.cell(rule.cell()) + ".";
            return new Answer(Verdict.NONE, "", "None qualifies", why, List.of(), List.of(), warnings, ruledOut);
        }
        Timed pick = rule.pick().orElseThrow();
        return new Answer(
                rule.tied().size() == 1 ? Verdict.WINNER : Verdict.TIE,
                pick.id(),
                headline(figures, rule, pick),
                why(figures, rule, pick),
                bars(figures, rule),
                stats(figures, pick),
                warnings,
                ruledOut);
    }

    private static String headline(Figures figures, Recommendation rule, Timed pick) {
        if (lacksIntervals(rule)) {
            return "Undecided: " + pick.id() + " leads";
        }
        if (rule.tied().size() > 1) {
            return "A tie: " + ids(rule.tied().stream());
        }
        return figures.results().run().evidence() ? "Use " + pick.id() : pick.id() + " wins this trial run";
    }

    private static boolean lacksIntervals(Recommendation rule) {
        return rule.priority() == Priority.SPEED
                && rule.tied().size() > 1
                && rule.tied().stream().anyMatch(row -> !row.time().hasInterval());
    }

    private static String why(Figures figures, Recommendation rule, Timed pick) {
        String where = rule.priority() == Priority.SPEED ? " on " + Words.cell(rule.cell()) : "";
        List<Timed> ranked = rule.ranked();
        if (ranked.size() == 1) {
            return pick.id() + " is the only limiter here that gives " + asked(figures, rule) + ".";
        }
        Timed leader = ranked.get(0);
        String lead = "Of the " + ranked.size() + " limiters that give " + asked(figures, rule) + ", " + leader.id()
                + " has the lowest " + rule.priority().label() + where + ": "
                + rule.priority().format(value(figures, rule, leader)) + ". ";
        if (lacksIntervals(rule)) {
            return lead + "Next is " + behind(figures, rule, ranked.get(1))
                    + ", but a single fork gives no interval, so the gap may be noise.";
        }
        List<Timed> beaten =
                ranked.stream().filter(row -> !rule.tied().contains(row)).toList();
        String next = beaten.isEmpty() ? "" : " Next is " + behind(figures, rule, beaten.get(0)) + ".";
        String last = beaten.size() < 2 ? "" : " Last is " + behind(figures, rule, beaten.get(beaten.size() - 1)) + ".";
        if (rule.tied().size() == 1) {
            return lead.strip() + next + last;
        }
        String others = ids(rule.tied().stream().filter(row -> !row.equals(leader)));
        String tie = rule.priority() == Priority.SPEED
                ? "Its interval across forks overlaps that of " + others + ", so this run cannot tell them apart."
                : "That is within " + Words.percent(rule.priority().tolerance()) + " of " + others + "; of these, "
                        + pick.id() + " is the fastest on " + Words.cell(rule.cell()) + ".";
        return lead + tie + next;
    }

    private static String behind(Figures figures, Recommendation rule, Timed row) {
        double best = value(figures, rule, rule.ranked().get(0));
        double value = value(figures, rule, row);
        return row.id() + " at " + rule.priority().format(value)
                + (best > 0 ? " (" + Words.times(value / best) + ")" : "");
    }

    private static double value(Figures figures, Recommendation rule, Timed row) {
        return rule.priority().of(row, figures).orElseThrow();
    }

    private static String asked(Figures figures, Recommendation rule) {
        Requirements asked = figures.results().requirements();
        var bounds = new ArrayList<String>();
        if (asked.maxBytesPerKey() != null) {
            bounds.add(Words.bytes(asked.maxBytesPerKey().doubleValue()) + " per idle key");
        }
        if (asked.maxP99Nanos() != null) {
            bounds.add("a p99 of " + Words.nanos(asked.maxP99Nanos().doubleValue()));
        }
        return Words.need(rule.need()) + (bounds.isEmpty() ? "" : " within " + Words.list(bounds));
    }

    private static List<Bar> bars(Figures figures, Recommendation rule) {
        double worst = value(figures, rule, rule.ranked().get(rule.ranked().size() - 1));
        return rule.ranked().stream()
                .map(row -> new Bar(
                        row.id(),
                        rule.priority().format(value(figures, rule, row)),
                        worst > 0 ? Math.round(100 * value(figures, rule, row) / worst) : 0,
                        rule.tied().contains(row)))
                .toList();
    }

    private static List<Stat> stats(Figures figures, Timed pick) {
        var stats = new ArrayList<Stat>();
        for (Priority measure : Priority.values()) {
            measure.of(pick, figures).ifPresent(value -> stats.add(new Stat(measure.format(value), measure.label())));
        }
        stats.add(new Stat(Words.promise(pick.contender()), "promise of " + pick.id()));
        return stats;
    }

    private static List<String> warnings(Figures figures, Recommendation rule) {
        var warnings = new ArrayList<String>();
        if (figures.oversubscribed(rule.cell().threads())) {
            warnings.add("More threads than cores: " + rule.cell().threads() + " threads on "
                    + Words.count(figures.results().environment().cores(), "core")
                    + " measure the scheduler, and say nothing of scaling.");
        }
        List<String> noisy = rule.ranked().stream()
                .filter(row -> row.time().relativeMargin() > NOISY)
                .map(row -> row.id() + " (±" + Math.round(100 * row.time().relativeMargin()) + "%)")
                .toList();
        if (!noisy.isEmpty()) {
            warnings.add("Noisy: the forks disagree on the time of " + Words.list(noisy)
                    + ". More forks or a quieter machine will narrow the intervals.");
        }
        String otherWork = ids(rule.ranked().stream().filter(figures::didOtherWork));
        if (!otherWork.isEmpty()) {
            Timed yardstick = figures.yardstick(rule.cell());
            warnings.add("Other work: " + otherWork + " admitted a share far from the "
                    + Words.percent(yardstick.shareAdmitted()) + " of " + yardstick.id()
                    + ", so the times are not like for like.");
        }
        String unaudited =
                ids(rule.tied().stream().filter(row -> figures.audits(row.id()).isEmpty()));
        if (!unaudited.isEmpty()) {
            warnings.add("Not audited: this run takes the promise of " + unaudited + " on trust.");
        }
        return warnings;
    }

    private static List<String> ruledOut(Map<String, String> dropped) {
        return dropped.values().stream()
                .distinct()
                .map(reason -> dropped.keySet().stream()
                        .filter(id -> reason.equals(dropped.get(id)))
                        .collect(Collectors.joining(", ", "", ": " + reason + ".")))
                .toList();
    }

    private static String ids(Stream<Timed> rows) {
        return Words.list(rows.map(Timed::id).toList());
    }
}

package io.slidelog.bench.report;

import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Latency;
import io.slidelog.bench.results.MemoryInUse;
import io.slidelog.bench.results.Ratio;
import io.slidelog.bench.results.Requirements;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@link Recommendation} in words, which every view prints as they are. */
final class Answer {
    /** An interval that reaches further than this factor from its ratio is noisy. */
    private static final double NOISY = 1.2;

    private final Figures figures;
    private final Recommendation rule;
    private final Priority priority;

    enum Strength {
        WINNER,
        TIE,
        NONE
    }

    /** The pick is the id of the winner, or of the fastest of those that tie; it is empty if nothing qualifies. */
    record Lead(Strength verdict, String pick, String headline, String why) {}

    Answer(Figures figures, Recommendation rule) {
        this.figures = figures;
        this.rule = rule;
        this.priority = rule.wishes().priority();
    }

    Lead lead() {
        if (rule.tied().isEmpty()) {
            String why = "No limiter of this run both gives " + asked() + " and has a figure for " + priority.label()
                    + " on " + Terms.cell(figures, rule.cell()) + ".";
            return new Lead(Strength.NONE, "", "None qualifies", why);
        }
        String pick = rule.tied().get(0).id();
        if (rule.tied().size() > 1) {
            String headline =
                    lacksIntervals() ? "Undecided: " + pick + " leads" : "A tie: " + ids(rule.tied().stream());
            return new Lead(Strength.TIE, pick, headline, why(pick));
        }
        String headline = figures.results().run().evidence() ? "Use " + pick : pick + " wins this trial run";
        return new Lead(Strength.WINNER, pick, headline, why(pick));
    }

    private boolean lacksIntervals() {
        Timed leader = rule.ranked().get(0);
        return priority == Priority.SPEED
                && rule.tied().stream().anyMatch(row -> !row.over(leader).hasInterval());
    }

    private String why(String pick) {
        List<Timed> ranked = rule.ranked();
        if (ranked.size() == 1) {
            return pick + " is the only limiter here that gives " + asked() + ".";
        }
        Timed leader = ranked.get(0);
        String lead = "Of the limiters that give " + asked() + ", " + leader.id() + " has the lowest "
                + priority.label() + where() + ": " + figure(leader) + ".";
        int tied = rule.tied().size();
        if (tied > 1 && lacksIntervals()) {
            return lead + " Next is " + behind(ranked.get(1))
                    + ". One JVM start gives no interval, so the gap may be noise.";
        }
        String others = ids(ranked.subList(1, tied).stream());
        String tie = priority == Priority.SPEED
                ? " This run cannot tell it from "
                        + Words.list(ranked.subList(1, tied).stream()
                                .map(this::behind)
                                .toList()) + "."
                : " That is within " + Words.percent(priority.quantity().tolerance()) + " of " + others + "; of these, "
                        + pick + " is the fastest on the chosen workload.";
        String next = tied == ranked.size() ? "" : " Next is " + behind(ranked.get(tied)) + ".";
        return lead + (tied > 1 ? tie : "") + next + caveat();
    }

    private String where() {
        return switch (priority) {
            case SPEED -> " on " + Terms.cell(figures, rule.cell());
            case MEMORY_IN_USE ->
                worstOf(figures.results().memoryInUse().stream().map(MemoryInUse::workload));
            case IDLE_MEMORY -> " (one that has made one request)";
            case FULL_MEMORY -> " (one that has spent its limit)";
            case LATENCY ->
                " (the time within which 99 of 100 requests are answered)"
                        + worstOf(Priority.latencies(figures, rule.cell()).stream()
                                .map(Latency::workload));
        };
    }

    private static String worstOf(Stream<String> workloads) {
        List<String> names = workloads.distinct().toList();
        return (names.size() > 1 ? " on the worst of " : " on ") + Words.list(names);
    }

    /** Says where a figure was not taken under the conditions that the reader chose. */
    private String caveat() {
        if (priority != Priority.LATENCY) {
            return "";
        }
        String workload = rule.cell().workload();
        boolean measured = figures.results().latencies().stream()
                .anyMatch(row -> row.workload().equals(workload));
        return (measured ? "" : " Latency was not measured on " + workload + ".")
                + " Latency is taken with plain calls on "
                + Terms.jvm(figures.results().jvms().get(0)) + ".";
    }

    private String behind(Timed row) {
        return row.id() + " at " + figure(row)
                + (priority == Priority.SPEED
                        ? ", " + Terms.ratio(row.over(rule.ranked().get(0))) + " the time"
                        : "");
    }

    private String figure(Timed row) {
        return priority.quantity().format(priority.of(row, figures).orElseThrow());
    }

    private String asked() {
        Requirements asked = figures.results().requirements();
        var bounds = new ArrayList<String>();
        if (rule.wishes().hasBudget()) {
            bounds.add("the memory budget");
        }
        if (asked.maxBytesPerKey() != null) {
            bounds.add(Words.bytes(asked.maxBytesPerKey().doubleValue()) + " per idle key");
        }
        if (asked.maxP99Nanos() != null) {
            bounds.add("a p99 of " + Words.nanos(asked.maxP99Nanos().doubleValue()));
        }
        return Terms.need(rule.wishes().need()) + (bounds.isEmpty() ? "" : " within " + Words.list(bounds));
    }

    List<String> warnings() {
        var warnings = new ArrayList<String>();
        if (figures.oversubscribed(rule.cell().threads())) {
            warnings.add("More threads than cores: " + rule.cell().threads() + " threads on "
                    + Words.count(figures.results().environment().cores(), "core")
                    + " measure the scheduler, and say nothing of scaling.");
        }
        String noisy = ids(rule.ranked().stream().filter(this::isNoisy));
        if (!noisy.isEmpty()) {
            warnings.add("Noisy: the JVM starts disagree too much to set " + noisy + " against "
                    + rule.ranked().get(0).id() + ". More starts (--forks) or a quieter machine will settle it.");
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

    /** A wide interval matters only where it leaves the order open. */
    private boolean isNoisy(Timed row) {
        Timed leader = rule.ranked().get(0);
        Ratio ratio = row.over(leader);
        return priority == Priority.SPEED
                && !row.equals(leader)
                && ratio.hasInterval()
                && ratio.tie()
                && ratio.high() > NOISY * ratio.value();
    }

    List<String> ruledOut() {
        return Figures.groups(List.copyOf(rule.dropped().entrySet()), entry -> entry.getValue()).stream()
                .map(alike -> alike.stream()
                        .map(entry -> entry.getKey())
                        .collect(
                                Collectors.joining(", ", "", ": " + alike.get(0).getValue() + ".")))
                .toList();
    }

    private static String ids(Stream<Timed> rows) {
        return Words.list(rows.map(Timed::id).toList());
    }
}

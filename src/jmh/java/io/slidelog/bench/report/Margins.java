package io.slidelog.bench.report;

import io.slidelog.bench.page.Entry;
import io.slidelog.bench.page.Entry.Tone;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Table.Kind;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Ratio;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * By how much the pick is ahead for new clients and for a running service, on each JVM of the run.
 *
 * @param disagreement where those cases give another answer or a clearly different margin; empty if they agree
 */
record Margins(Table table, String disagreement, String help) {
    /** One of the cases, with its own ranking by time. */
    private record Case(String name, String jvm, Recommendation rule) {
        String place() {
            return Character.toLowerCase(name.charAt(0)) + name.substring(1) + " on " + jvm;
        }

        Optional<Timed> rival(String pick) {
            return rule.ranked().stream().filter(row -> !row.id().equals(pick)).findFirst();
        }
    }

    static Margins of(Figures figures, String pick, Wishes wishes) {
        Cell headline = figures.headline();
        Optional<Cell> service = figures.results().service();
        var cases = new ArrayList<Case>();
        boolean newClients = headline.workload().equals("uniform");
        if (!service.equals(Optional.of(headline))) {
            cases.addAll(cases(figures, newClients ? "New clients" : Terms.load(figures, headline), headline, wishes));
        }
        service.ifPresent(cell -> cases.addAll(cases(figures, "A running service", cell, wishes)));

        var table = Table.of(cases)
                .column("Speed of " + pick, Kind.TEXT, each -> new Entry(each.name()).noting(each.jvm()))
                .column(
                        "Against the best other that qualifies",
                        Kind.PROSE,
                        each -> margin(figures, pick, each.rival(pick)));
        if (cases.stream().anyMatch(each -> library(figures, pick, each).isPresent())) {
            table.column(
                    "Against the fastest other library",
                    Kind.PROSE,
                    each -> margin(figures, pick, library(figures, pick, each)));
        }
        String help = "With each ratio is its 95% interval: the range in which the true ratio very likely lies."
                + (newClients ? " New clients are random addresses that come once (uniform)." : "")
                + (service.isPresent()
                        ? " A running service has new, returning and refused clients, String keys, and a filter that"
                                + " asks what is left (web, decide)."
                        : " This run did not time a running service (web, with decide and String keys).");
        return new Margins(table.build(), disagreement(figures, pick, cases), help);
    }

    private static List<Case> cases(Figures figures, String name, Cell cell, Wishes wishes) {
        return IntStream.range(0, figures.results().jvms().size())
                .mapToObj(cell::on)
                .map(each ->
                        new Case(name, Terms.jvm(figures, each), Recommendation.of(figures, each, wishes.bySpeed())))
                .toList();
    }

    private static Optional<Timed> library(Figures figures, String pick, Case each) {
        return figures.in(each.rule().cell()).stream()
                .filter(row -> row.contender().kind() == Contender.Kind.PEER)
                .filter(row -> !row.id().equals(pick) && !figures.refusedItsWork(row))
                .findFirst();
    }

    private static Entry margin(Figures figures, String pick, Optional<Timed> rival) {
        if (rival.isEmpty()) {
            return new Entry("none", Tone.MUTED);
        }
        Timed other = rival.get();
        return figures.timed(pick, other.cell())
                .map(ours -> {
                    Ratio ratio = other.over(ours);
                    Tone tone = ours.beats(other) ? Tone.GOOD : other.beats(ours) ? Tone.BAD : Tone.PLAIN;
                    String standing =
                            switch (tone) {
                                case GOOD -> ", ahead of ";
                                case BAD -> ", behind ";
                                default -> ratio.hasInterval() ? ", a tie with " : ", against ";
                            };
                    return new Entry(Words.times(ratio.value()), tone)
                            .noting(Terms.interval(ratio) + standing + other.id());
                })
                .orElse(new Entry("not timed", Tone.MUTED));
    }

    private static String disagreement(Figures figures, String pick, List<Case> cases) {
        List<String> outcomes = cases.stream().map(each -> outcome(pick, each)).toList();
        if (outcomes.stream().distinct().count() == 1 && leads(pick, cases.get(0))) {
            return spread(figures, pick, cases);
        }
        List<Case> others =
                cases.stream().filter(each -> !outcome(pick, each).isEmpty()).toList();
        return "The answer depends on the case. "
                + String.join(
                        " ",
                        Figures.groups(others, each -> outcome(pick, each)).stream()
                                .map(alike -> "For "
                                        + Words.list(
                                                alike.stream().map(Case::place).toList()) + ", "
                                        + outcome(pick, alike.get(0)) + ".")
                                .toList());
    }

    private static boolean leads(String pick, Case each) {
        return each.rule().tied().stream().anyMatch(row -> row.id().equals(pick));
    }

    /** Empty if the pick wins alone, or leads a run that has no intervals. */
    private static String outcome(String pick, Case each) {
        List<Timed> tied = each.rule().tied();
        if (tied.isEmpty()) {
            return "nothing that qualifies was timed";
        }
        if (tied.size() > 1 && tied.get(1).over(tied.get(0)).hasInterval()) {
            return Words.list(tied.stream().map(Timed::id).sorted().toList()) + " tie for fastest";
        }
        return tied.get(0).id().equals(pick) ? "" : tied.get(0).id() + " is the fastest";
    }

    /** Says so if the smallest and the largest margin differ by more than noise. */
    private static String spread(Figures figures, String pick, List<Case> cases) {
        record Lead(Case of, Ratio ratio) {}
        List<Lead> leads = cases.stream()
                .flatMap(each -> each
                        .rival(pick)
                        .flatMap(rival -> figures.timed(pick, rival.cell()).map(rival::over))
                        .map(ratio -> new Lead(each, ratio))
                        .stream())
                .sorted(Comparator.comparingDouble(lead -> lead.ratio().value()))
                .toList();
        if (leads.isEmpty()) {
            return "";
        }
        Lead least = leads.get(0);
        Lead most = leads.get(leads.size() - 1);
        return least.ratio().high() >= most.ratio().low() || least.equals(most)
                ? ""
                : "The margin depends on the case: " + Words.times(most.ratio().value()) + " for "
                        + most.of().place() + ", but "
                        + Words.times(least.ratio().value()) + " for "
                        + least.of().place() + ".";
    }
}

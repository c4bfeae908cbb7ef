package io.slidelog.bench.report;

import io.slidelog.bench.page.Entry;
import io.slidelog.bench.page.Entry.Tone;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Table.Kind;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Answer.Lead;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Cell;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The answer to everything that the page's controls can ask, worked out in advance. The page's script only chooses which
 * parts to show, so the rule is not written twice and the page cannot disagree with the summary.
 *
 * <p>A memory budget can be any number, but the answer changes only where the budget reaches some limiter's need. So
 * each position of the other controls has a short list of steps. Most positions share their parts with others, and
 * each distinct part is kept once, under a key.
 */
final class AnswerBook {
    private final Figures figures;
    private final List<Reading> readings;
    private final Map<String, Map<String, Object>> parts = new LinkedHashMap<>();
    private final Map<List<Object>, String> keys = new HashMap<>();

    /** The keys of the parts to show whatever the budget, with no budget, and with each budget. */
    record Position(List<String> always, List<String> unbounded, List<Step> steps) {}

    /** Holds from a budget of so many bytes per client up to the next step's. */
    record Step(double bytes, List<String> parts) {}

    /** Those that qualify if there is no budget, best first, and why the others do not. */
    record Standing(Table table, List<String> ruledOut) {}

    AnswerBook(Figures figures) {
        this.figures = figures;
        this.readings = Reading.all(figures);
        Stream.of("answers", "margins", "warnings", "standings", "losses", "pastes", "rankings")
                .forEach(kind -> parts.put(kind, new LinkedHashMap<>()));
    }

    /** Each kind of part, and under it each variant by its key. */
    Map<String, Map<String, Object>> parts() {
        return parts;
    }

    Position position(Cell cell, Wishes wishes) {
        Recommendation free = Recommendation.of(figures, cell, wishes.within(Wishes.NO_BUDGET));
        var steps = new ArrayList<Step>();
        // A limiter that was not timed in this cell can still change the margins, which are of other cells.
        Stream<Double> needs = figures.results().contenders().stream()
                .filter(each -> wishes.need().isMetBy(each.promise()))
                .flatMap(each -> figures.bytesPerClient(each.id()).stream());
        for (double bytes :
                Stream.concat(Stream.of(0.0), needs).distinct().sorted().toList()) {
            List<String> shown = answer(cell, wishes.within(bytes));
            if (steps.isEmpty() || !steps.get(steps.size() - 1).parts().equals(shown)) {
                steps.add(new Step(bytes, shown));
            }
        }
        return new Position(
                List.of(part("standings", standing(free)), once("rankings", cell, () -> Ranking.of(figures, cell))),
                answer(cell, free.wishes()),
                steps);
    }

    List<String> answer(Cell cell, Wishes wishes) {
        var answer = new Answer(figures, Recommendation.of(figures, cell, wishes));
        Lead lead = answer.lead();
        String pick = lead.pick();
        var shown = new ArrayList<>(List.of(part("answers", lead), part("warnings", answer.warnings())));
        if (!pick.isEmpty()) {
            shown.add(once("margins", List.of(pick, wishes.bySpeed()), () -> Margins.of(figures, pick, wishes)));
            shown.add(once(
                    "losses", List.of(pick, wishes.need()), () -> Losses.of(figures, readings, pick, wishes.need())));
            shown.add(once("pastes", pick, () -> Paste.of(figures.results(), pick)));
        }
        return shown;
    }

    private Standing standing(Recommendation rule) {
        Priority priority = rule.wishes().priority();
        Map<Timed, Double> values = new HashMap<>();
        rule.ranked().forEach(row -> values.put(row, priority.of(row, figures).orElseThrow()));
        double worst = values.values().stream().reduce(Double.MIN_NORMAL, Math::max);
        Table table = Table.of(rule.ranked())
                .text("Limiter", Timed::id)
                .column(
                        "",
                        Kind.BAR,
                        row -> new Entry(new Entry.Bar(values.getOrDefault(row, 0.0) / worst, 0, 0), Tone.PLAIN))
                .number(priority.label(), row -> priority.quantity().format(values.getOrDefault(row, 0.0)))
                .number(
                        "memory for the clients",
                        row -> figures.bytesPerClient(row.id())
                                .map(bytes -> Words.bytes(bytes * figures.clients()))
                                .orElse(Entry.ABSENT.text()))
                .build();
        return new Standing(table, new Answer(figures, rule).ruledOut());
    }

    /** The key of a part that is costly to work out, and depends on nothing but the question. */
    private String once(String kind, Object question, Supplier<Object> part) {
        List<Object> asked = List.of(kind, "question", question);
        String key = keys.get(asked);
        if (key == null) {
            key = part(kind, part.get());
            keys.put(asked, key);
        }
        return key;
    }

    private String part(String kind, Object part) {
        String key = keys.computeIfAbsent(List.of(kind, part), unseen -> Integer.toString(keys.size(), 36));
        parts.computeIfAbsent(kind, unseen -> new LinkedHashMap<>()).putIfAbsent(key, part);
        return key;
    }
}

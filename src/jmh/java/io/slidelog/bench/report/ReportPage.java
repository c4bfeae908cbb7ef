package io.slidelog.bench.report;

import io.slidelog.bench.page.Page;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Requirements.Need;
import io.slidelog.bench.results.Results;
import io.slidelog.bench.results.WorkloadInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * index.html. The answer for every position of the switches is worked out here and written into the page, whose script
 * only chooses which to show. So the page cannot disagree with the summary, and opens on its answer with scripts off.
 */
final class ReportPage {
    private record Option(String value, String label) {}

    private record Switch(String id, String label, String initial, List<Option> options) {}

    /** {@code when} is the position of the switches, and {@code advice} the key of the pick's {@link Advice}. */
    private record Position(String when, String advice, Answer answer) {}

    private record Advice(String pick, List<String> losses, String code) {}

    private record Ranking(String workload, String dispatch, String threads, String group, String about, Table table) {}

    /** For the script; the charts are in the order of the page. */
    private record Data(List<String> contenders, List<Chart> charts) {}

    private ReportPage() {}

    static String render(Figures figures, List<Section> sections, List<Flame> flames) throws IOException {
        Results results = figures.results();
        List<Cell> cells = figures.mainCells();
        var positions = new ArrayList<Position>();
        var advice = new LinkedHashMap<String, Advice>();
        for (int cell = 0; cell < cells.size(); cell++) {
            for (Need need : Need.values()) {
                for (Priority priority : Priority.values()) {
                    Answer answer = Answer.of(figures, Recommendation.of(figures, cells.get(cell), need, priority));
                    String pick = answer.pick();
                    String key = pick + " " + Names.of(need);
                    if (!pick.isEmpty() && !advice.containsKey(key)) {
                        String code = results.contender(pick).code().strip();
                        advice.put(key, new Advice(pick, Losses.of(figures, pick, need), code));
                    }
                    positions.add(new Position(position(cell, need, priority), key, answer));
                }
            }
        }
        List<Ranking> rankings =
                cells.stream().map(cell -> ranking(figures, cell)).toList();
        Map<String, Object> model = Map.of(
                "line", RunFacts.line(results),
                "warnings", RunFacts.warnings(results),
                "switches", cells.isEmpty() ? List.of() : switches(figures, cells),
                "initial", position(0, results.requirements().promise(), Priority.SPEED),
                "positions", positions,
                "advice", advice,
                "rankings", rankings,
                "sections", sections,
                "flames", flames);
        var data = new Data(
                results.contenders().stream().map(Contender::id).toList(),
                sections.stream()
                        .flatMap(section -> section.blocks().stream())
                        .flatMap(block -> Stream.ofNullable(block.chart()))
                        .toList());
        return Page.render(ReportPage.class, "report", Report.TITLE, model, data);
    }

    private static String position(int cell, Need need, Priority priority) {
        return cell + " " + Names.of(need) + " " + Names.of(priority);
    }

    private static Ranking ranking(Figures figures, Cell cell) {
        String about = figures.results().workloads().stream()
                .filter(workload -> workload.id().equals(cell.workload()))
                .map(WorkloadInfo::description)
                .findFirst()
                .orElse("");
        return new Ranking(
                cell.workload(),
                Names.of(cell.dispatch()),
                Integer.toString(cell.threads()),
                Words.dispatch(cell),
                about,
                TimeTables.ranking(figures, cell));
    }

    private static List<Switch> switches(Figures figures, List<Cell> cells) {
        Cell first = cells.get(0);
        Stream<Option> threads = cells.stream()
                .map(Cell::threads)
                .sorted()
                .map(count -> new Option(
                        count.toString(), count + (figures.oversubscribed(count) ? " (more than cores)" : "")));
        return List.of(
                choice("workload", "Workload", first.workload(), cells.stream().map(cell -> plain(cell.workload()))),
                choice("threads", "Threads", Integer.toString(first.threads()), threads),
                choice(
                        "dispatch",
                        "Dispatch",
                        Names.of(first.dispatch()),
                        cells.stream().map(cell -> plain(Names.of(cell.dispatch())))),
                choice(
                        "need",
                        "Promise needed",
                        Names.of(figures.results().requirements().promise()),
                        Stream.of(Need.values()).map(need -> new Option(Names.of(need), Words.need(need)))),
                choice(
                        "priority",
                        "What matters most",
                        Names.of(Priority.SPEED),
                        Stream.of(Priority.values())
                                .map(priority -> new Option(Names.of(priority), priority.label()))));
    }

    private static Option plain(String value) {
        return new Option(value, value);
    }

    private static Switch choice(String id, String label, String initial, Stream<Option> options) {
        return new Switch(id, label, initial, options.distinct().toList());
    }
}

package io.slidelog.bench.report;

import io.slidelog.bench.page.Page;
import io.slidelog.bench.report.AnswerBook.Position;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.report.Section.Curves;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Requirements.MemoryBudget;
import io.slidelog.bench.results.Requirements.Need;
import io.slidelog.bench.results.Results;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** index.html. It opens on the answer to what the run's flags asked, even with scripts off. */
final class ReportPage {
    private static final BigDecimal MEGABYTE = BigDecimal.valueOf(1 << 20);

    private record Option(String value, String label) {}

    /** The first workload and priority are the ones chosen at first. The budget is in megabytes, or empty. */
    private record Controls(
            List<Option> workloads,
            List<Option> needs,
            String need,
            List<Option> priorities,
            long clients,
            String budget,
            String memoryBasis) {}

    /** For the script. A position is keyed by the values of the three selects, and the charts are in the page's order. */
    private record Data(
            Map<String, Position> positions,
            Map<String, Double> bytesPerClient,
            String firstPick,
            List<String> contenders,
            List<Curves> charts) {}

    private ReportPage() {}

    static String render(Figures figures, List<Section> sections, List<Flame> flames) throws IOException {
        Results results = figures.results();
        var model = new HashMap<String, Object>(Map.of(
                "line",
                RunFacts.line(results),
                "warnings",
                RunFacts.warnings(results),
                "rankingHelp",
                Ranking.HELP,
                "sections",
                sections,
                "flames",
                flames));
        var positions = new LinkedHashMap<String, Position>();
        String firstPick = "";
        if (!figures.cells().isEmpty()) {
            var book = new AnswerBook(figures);
            List<Priority> priorities = priorities(figures);
            for (Cell cell : figures.mainCells()) {
                for (Need need : Need.values()) {
                    for (Priority priority : priorities) {
                        positions.put(
                                workload(figures, cell).value() + " " + Names.of(need) + " " + Names.of(priority),
                                book.position(cell, new Wishes(need, priority, Wishes.NO_BUDGET)));
                    }
                }
            }
            Wishes asked = Wishes.of(results.requirements());
            var shown = new ArrayList<>(book.position(figures.headline(), asked).always());
            shown.addAll(book.answer(figures.headline(), asked));
            model.putAll(Map.of("controls", controls(figures, priorities), "parts", book.parts(), "shown", shown));
            firstPick = Recommendation.of(figures, figures.headline(), asked)
                    .pick()
                    .map(Timed::id)
                    .orElse("");
        }
        List<String> ids = results.contenders().stream().map(Contender::id).toList();
        var bytesPerClient = new LinkedHashMap<String, Double>();
        ids.forEach(id -> figures.bytesPerClient(id).ifPresent(bytes -> bytesPerClient.put(id, bytes)));
        List<Curves> charts = sections.stream()
                .flatMap(section -> section.blocks().stream())
                .flatMap(block -> Stream.ofNullable(block.chart()))
                .toList();
        return Page.render(
                ReportPage.class,
                "report",
                Report.TITLE,
                model,
                new Data(positions, bytesPerClient, firstPick, ids, charts));
    }

    /** Those that the run has figures for. */
    private static List<Priority> priorities(Figures figures) {
        return Stream.of(Priority.values())
                .filter(priority -> figures.in(figures.headline()).stream()
                        .anyMatch(row -> priority.of(row, figures).isPresent()))
                .toList();
    }

    private static Controls controls(Figures figures, List<Priority> priorities) {
        Results results = figures.results();
        MemoryBudget budget = results.requirements().memoryBudget();
        return new Controls(
                Figures.groups(figures.mainCells(), Cell::jvm).stream()
                        .flatMap(List::stream)
                        .map(cell -> workload(figures, cell))
                        .toList(),
                Stream.of(Need.values())
                        .map(need -> new Option(Names.of(need), Terms.need(need)))
                        .toList(),
                Names.of(results.requirements().promise()),
                priorities.stream()
                        .map(priority -> new Option(Names.of(priority), priority.label()))
                        .toList(),
                figures.clients(),
                budget == null
                        ? ""
                        : BigDecimal.valueOf(budget.bytes()).divide(MEGABYTE).toPlainString(),
                MeasureSections.memoryBasis(results));
    }

    /** One select lists the cells that were measured, so that no choice ever undoes another. */
    private static Option workload(Figures figures, Cell cell) {
        String name = Terms.cell(figures, cell);
        return new Option(name.toLowerCase(Locale.ROOT).replaceAll("[, ]+", "-"), name);
    }
}

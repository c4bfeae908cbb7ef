package io.slidelog.bench.report;

import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Requirements.Need;
import io.slidelog.bench.results.Results;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The headline cell's answer and ranking as text: in Markdown with the other sections, and alone for a terminal. */
final class Summary {
    private Summary() {}

    static String terminal(Figures figures) {
        var out = new StringBuilder();
        Optional<Cell> headline = figures.results().headline();
        if (headline.isPresent()) {
            Answer answer = answer(figures, headline.get());
            out.append(TimeTables.ranking(figures, headline.get()).terminal()).append('\n');
            out.append(Words.terminal(answer.headline() + ". " + answer.why())).append('\n');
            answer.warnings().forEach(line -> out.append(Words.terminal(line)).append('\n'));
        } else {
            out.append("Nothing was timed.\n");
        }
        RunFacts.warnings(figures.results())
                .forEach(line -> out.append(Words.terminal(line)).append('\n'));
        return out.toString();
    }

    static String markdown(Figures figures, List<Section> sections) {
        Results results = figures.results();
        var out = new StringBuilder("# " + Report.TITLE + "\n\n");
        paragraph(out, "", RunFacts.line(results));
        RunFacts.warnings(results).forEach(warning -> paragraph(out, "> ", warning));
        results.headline()
                .ifPresentOrElse(cell -> lead(out, figures, cell), () -> out.append("Nothing was timed.\n\n"));
        for (Section section : sections.stream()
                .sorted(Comparator.comparing(Summary::isFolded))
                .toList()) {
            boolean folded = isFolded(section);
            out.append(folded ? "<details><summary>" + section.title() + "</summary>" : "## " + section.title())
                    .append("\n\n");
            paragraph(out, "", section.intro());
            section.blocks()
                    .forEach(block -> out.append(block.table().markdown()).append('\n'));
            out.append(folded ? "</details>\n\n" : "");
        }
        return out.toString().stripTrailing() + "\n";
    }

    /** Folding keeps a pull request short. */
    private static boolean isFolded(Section section) {
        return !section.id().equals("ratios");
    }

    private static void lead(StringBuilder out, Figures figures, Cell cell) {
        Answer answer = answer(figures, cell);
        paragraph(out, "## ", answer.headline());
        paragraph(out, "", answer.why());
        answer.warnings().forEach(warning -> paragraph(out, "> ", warning));
        if (!answer.pick().isEmpty()) {
            code(out, figures.results().contender(answer.pick()).code());
            list(out, "Where " + answer.pick() + " loses:", Losses.of(figures, answer.pick(), need(figures)));
        }
        list(out, "Ruled out:", answer.ruledOut());
        out.append("## Ranking\n\n")
                .append(TimeTables.ranking(figures, cell).markdown())
                .append('\n');
    }

    private static Answer answer(Figures figures, Cell cell) {
        return Answer.of(figures, Recommendation.of(figures, cell, need(figures), Priority.SPEED));
    }

    private static Need need(Figures figures) {
        return figures.results().requirements().promise();
    }

    private static void paragraph(StringBuilder out, String prefix, String text) {
        out.append(prefix).append(Words.markdown(text)).append("\n\n");
    }

    private static void list(StringBuilder out, String title, List<String> items) {
        if (!items.isEmpty()) {
            paragraph(out, "", title);
            items.forEach(item -> out.append("- ").append(Words.markdown(item)).append('\n'));
            out.append('\n');
        }
    }

    private static void code(StringBuilder out, String code) {
        if (!code.isBlank()) {
            int longest = Pattern.compile("`+")
                    .matcher(code)
                    .results()
                    .mapToInt(run -> run.group().length())
                    .max()
                    .orElse(0);
            String fence = "`".repeat(Math.max(3, longest + 1));
            out.append(fence + "java\n" + code.strip() + "\n" + fence + "\n\n");
        }
    }
}

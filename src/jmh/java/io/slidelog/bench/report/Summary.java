package io.slidelog.bench.report;

import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Answer.Lead;
import io.slidelog.bench.results.Results;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** The answer to what the run's flags asked, as text: in Markdown with the other sections, and alone for a terminal. */
final class Summary {
    private final Figures figures;
    private final Results results;
    private final Wishes wishes;
    private final StringBuilder out = new StringBuilder();

    Summary(Figures figures) {
        this.figures = figures;
        this.results = figures.results();
        this.wishes = Wishes.of(results.requirements());
    }

    String terminal() {
        if (figures.cells().isEmpty()) {
            line("Nothing was timed.");
        } else {
            Answer answer = answer();
            Lead lead = answer.lead();
            out.append(Ranking.of(figures, figures.headline()).table().terminal())
                    .append('\n');
            line(lead.headline() + ". " + lead.why());
            if (!lead.pick().isEmpty()) {
                Margins margins = Margins.of(figures, lead.pick(), wishes);
                out.append('\n').append(margins.table().terminal()).append('\n');
                line(margins.disagreement());
            }
            if (lead.pick().isEmpty() || wishes.hasBudget()) {
                answer.ruledOut().forEach(reason -> line("Ruled out: " + reason));
            }
            answer.warnings().forEach(this::line);
        }
        RunFacts.warnings(results).forEach(this::line);
        return out.toString();
    }

    private void line(String text) {
        out.append(text.isEmpty() ? "" : Words.terminal(text) + "\n");
    }

    String markdown(List<Section> sections) {
        out.append("# " + Report.TITLE + "\n\n");
        paragraph("", RunFacts.line(results));
        RunFacts.warnings(results).forEach(warning -> paragraph("> ", warning));
        if (figures.cells().isEmpty()) {
            paragraph("", "Nothing was timed.");
        } else {
            lead();
        }
        // Folding keeps a pull request short.
        for (Section section : sections.stream()
                .sorted(Comparator.comparing(section -> !section.id().equals("ratios")))
                .toList()) {
            out.append("<details><summary>" + section.title() + "</summary>\n\n");
            paragraph("", section.intro());
            section.blocks()
                    .forEach(block -> out.append(block.table().markdown()).append('\n'));
            out.append("</details>\n\n");
        }
        return out.toString().stripTrailing() + "\n";
    }

    private void lead() {
        Answer answer = answer();
        Lead lead = answer.lead();
        paragraph("## ", lead.headline());
        paragraph("", lead.why());
        answer.warnings().forEach(warning -> paragraph("> ", warning));
        if (!lead.pick().isEmpty()) {
            Margins margins = Margins.of(figures, lead.pick(), wishes);
            paragraph("> ", margins.disagreement());
            out.append(margins.table().markdown()).append('\n');
            paragraph("", margins.help());
            Losses losses = Losses.of(figures, Reading.all(figures), lead.pick(), wishes.need());
            list("Where " + lead.pick() + " loses:", losses.sentences());
            if (!losses.table().rows().isEmpty()) {
                out.append("<details><summary>Every figure in which it is beaten</summary>\n\n")
                        .append(losses.table().markdown())
                        .append("\n</details>\n\n");
            }
        }
        list("Ruled out:", answer.ruledOut());
        if (!lead.pick().isEmpty()) {
            Paste paste = Paste.of(results, lead.pick());
            paragraph("## ", "The code to paste");
            paragraph("", paste.intro());
            paste.snippets().forEach(this::code);
        }
        Ranking ranking = Ranking.of(figures, figures.headline());
        paragraph("## ", "Ranking");
        paragraph("", Ranking.HELP);
        out.append(ranking.table().markdown()).append('\n');
        paragraph("", ranking.about());
    }

    private Answer answer() {
        return new Answer(figures, Recommendation.of(figures, figures.headline(), wishes));
    }

    private void paragraph(String prefix, String text) {
        out.append(text.isEmpty() ? "" : prefix + Words.markdown(text) + "\n\n");
    }

    private void list(String title, List<String> items) {
        if (!items.isEmpty()) {
            paragraph("", title);
            out.append(bullets(items)).append('\n');
        }
    }

    static String bullets(List<String> items) {
        return String.join(
                "",
                items.stream().map(item -> "- " + Words.markdown(item) + "\n").toList());
    }

    private void code(Paste.Snippet snippet) {
        int longest = Pattern.compile("`+")
                .matcher(snippet.text())
                .results()
                .mapToInt(run -> run.group().length())
                .max()
                .orElse(0);
        String fence = "`".repeat(Math.max(3, longest + 1));
        out.append(fence + snippet.language() + "\n" + snippet.text() + "\n" + fence + "\n\n");
    }
}

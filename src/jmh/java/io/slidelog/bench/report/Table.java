package io.slidelog.bench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Figures that are already in words, so that the page, the summary and the terminal show the same ones.
 *
 * @param caption the conditions of all rows; may be empty
 */
record Table(String caption, List<Column> columns, List<Row> rows) {
    /** The entry of a measurement that was not made. */
    static final Entry ABSENT = new Entry("–", Tone.MUTED);

    enum Kind {
        TEXT,
        PROSE,
        NUMBER,
        /** Shown on the page only. */
        PLOT
    }

    enum Tone {
        PLAIN,
        MUTED,
        GOOD,
        WARN,
        BAD
    }

    record Column(String title, Kind kind) {}

    /** A reference row is there to compare with, and is no candidate. */
    record Row(List<Entry> entries, boolean reference) {}

    record Entry(
            String text, Tone tone, String note, @Nullable Plot plot) {
        Entry(String text) {
            this(text, Tone.PLAIN);
        }

        Entry(String text, Tone tone) {
            this(text, tone, "", null);
        }

        Entry(Plot plot, Tone tone) {
            this("", tone, "", plot);
        }

        Entry noting(String note) {
            return new Entry(text, tone, note, plot);
        }
    }

    /** A bar with its interval, and the samples of each fork, all in thousandths of the column's width. */
    record Plot(int mean, int low, int high, List<List<Integer>> forks) {}

    static Column text(String title) {
        return new Column(title, Kind.TEXT);
    }

    static Column prose(String title) {
        return new Column(title, Kind.PROSE);
    }

    static Column number(String title) {
        return new Column(title, Kind.NUMBER);
    }

    static Row row(String... texts) {
        return new Row(List.of(texts).stream().map(Entry::new).toList(), false);
    }

    String markdown() {
        List<List<String>> lines = lines(Words::markdown);
        lines.add(1, written().mapToObj(i -> isNumber(i) ? "--:" : "---").toList());
        return (caption.isEmpty() ? "" : Words.markdown(caption) + "\n\n")
                + lines.stream()
                        .map(line -> "| " + String.join(" | ", line) + " |\n")
                        .collect(Collectors.joining());
    }

    String terminal() {
        List<List<String>> lines = lines(Words::terminal);
        int[] shown = written().toArray();
        int[] widths = IntStream.range(0, shown.length)
                .map(i -> lines.stream()
                        .mapToInt(line -> line.get(i).length())
                        .max()
                        .orElseThrow())
                .toArray();
        var out = new StringBuilder(caption.isEmpty() ? "" : Words.terminal(caption) + "\n");
        for (List<String> line : lines) {
            var text = new StringBuilder();
            for (int i = 0; i < shown.length; i++) {
                String gap = " ".repeat(widths[i] - line.get(i).length());
                text.append("  ").append(isNumber(shown[i]) ? gap + line.get(i) : line.get(i) + gap);
            }
            out.append(text.toString().stripTrailing()).append('\n');
        }
        return out.toString();
    }

    private List<List<String>> lines(UnaryOperator<String> escape) {
        var lines = new ArrayList<List<String>>();
        lines.add(written().mapToObj(i -> escape.apply(columns.get(i).title())).toList());
        for (Row row : rows) {
            lines.add(written()
                    .mapToObj(row.entries()::get)
                    .map(entry -> entry.note().isEmpty() ? entry.text() : entry.text() + " (" + entry.note() + ")")
                    .map(escape)
                    .toList());
        }
        return lines;
    }

    private IntStream written() {
        return IntStream.range(0, columns.size()).filter(i -> columns.get(i).kind() != Kind.PLOT);
    }

    private boolean isNumber(int column) {
        return columns.get(column).kind() == Kind.NUMBER;
    }
}

package io.slidelog.bench.report;

import io.slidelog.bench.page.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of the report that the page and the summary both show.
 *
 * @param intro how to read it, with its terms explained
 */
record Section(String id, String title, String intro, List<Block> blocks) {
    /** A table, which the page folds away under its chart if it has one. */
    record Block(Table table, @Nullable Curves chart) {}

    /** Nanoseconds along some steps, with a line for each contender, and the titles of the two axes. */
    record Curves(String across, String up, List<String> steps, List<Curve> lines) {}

    /** A value is zero where it was not measured. A reference line is dashed. */
    record Curve(String name, boolean reference, List<Double> values) {}

    /** Leaves out the tables that have no row. */
    static Section of(String id, String title, String intro, List<Table> tables) {
        return new Section(
                id,
                title,
                intro,
                tables.stream()
                        .filter(table -> !table.rows().isEmpty())
                        .map(table -> new Block(table, null))
                        .toList());
    }
}

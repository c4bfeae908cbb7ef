package io.slidelog.bench.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A part of the report that the page and the summary both show.
 *
 * @param intro how to read it, or why it has no blocks
 */
record Section(String id, String title, String intro, List<Block> blocks) {
    /**
     * A table, which the page folds away under its chart if it has one.
     *
     * @param when the position of the page's switches that shows it; empty for all
     */
    record Block(Table table, @Nullable Chart chart, String when) {
        Block(Table table) {
            this(table, null, "");
        }
    }

    /** Leaves out the tables that have no row. */
    static Section of(String id, String title, String intro, Table... tables) {
        return new Section(
                id,
                title,
                intro,
                List.of(tables).stream()
                        .filter(table -> !table.rows().isEmpty())
                        .map(Block::new)
                        .toList());
    }
}

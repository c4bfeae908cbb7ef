package io.slidelog.bench.page;

import org.jspecify.annotations.Nullable;

/**
 * What one cell of a {@link Table} shows.
 *
 * @param note small print under the text, such as an interval; may be empty
 * @param bar drawn on the page only
 */
public record Entry(
        String text, Tone tone, String note, @Nullable Bar bar) {
    /** The entry of a measurement that was not made. */
    public static final Entry ABSENT = new Entry("–", Tone.MUTED);

    /** A colour. It only underlines what the words say, since Markdown and a terminal have none. */
    public enum Tone {
        PLAIN,
        MUTED,
        GOOD,
        WARN,
        BAD
    }

    /** A bar and the ends of its interval, each as a share of the column's width. */
    public record Bar(double length, double low, double high) {}

    public Entry(String text) {
        this(text, Tone.PLAIN);
    }

    public Entry(String text, Tone tone) {
        this(text, tone, "", null);
    }

    public Entry(Bar bar, Tone tone) {
        this("", tone, "", bar);
    }

    /** This entry with small print. */
    public Entry noting(String note) {
        return new Entry(text, tone, note, bar);
    }

    String written() {
        return note.isEmpty() ? text : text + " (" + note + ")";
    }
}

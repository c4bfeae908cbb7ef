package io.slidelog.bench.accesslog;

/**
 * How a line was read.
 *
 * @param format the name that --log-format takes
 * @param words the format for people, with the fields that were used
 */
record LogLayout(String format, String words, Evidence evidence) {
    /** How surely such a line is a request. Of a file's lines only the surest count: see {@link FormatChoice}. */
    enum Evidence {
        /** An application might write it about anything. */
        WEAK,
        /** It has a time and a name, or is about a connection. */
        FAIR,
        STRONG
    }

    static LogLayout of(String format, String title, String time, String client, Evidence evidence) {
        return new LogLayout(
                format,
                title + " (time from " + Printable.ascii(time, 40) + ", client from " + Printable.ascii(client, 40)
                        + ")",
                evidence);
    }
}

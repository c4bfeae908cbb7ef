package io.slidelog.bench.accesslog;

/** What a line of JSON or a row of CSV turns out to be: a request, or the envelope of another line. */
sealed interface LineContent permits LogEntry, LineContent.Enclosed {
    /**
     * The line that an envelope holds.
     *
     * @param stamp the envelope's time, or empty
     * @param whole false if the text goes on in the next envelope
     */
    record Enclosed(String text, String stamp, boolean whole) implements LineContent {}
}

package io.slidelog.bench.accesslog;

/**
 * One request as its line tells it.
 *
 * @param format the line's format in words, with the fields that were used
 * @param client the client field, which may have a port or be a list
 * @param forwarded a forwarded list that is logged beside the client, or empty
 */
record LogEntry(String format, long epochNanos, String client, String forwarded) {
    /** Whether a field has a value: servers write a dash for none. */
    static boolean isPresent(String value) {
        return !value.isEmpty() && !value.equals("-");
    }
}

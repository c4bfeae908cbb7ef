package io.slidelog.bench.accesslog;

import java.util.function.Function;

/**
 * One request as its line tells it.
 *
 * @param client the client field, which may be empty, have a port or be a list
 * @param fields the line's other fields as they are logged, and empty text for those that it lacks
 */
record LogEntry(LogLayout layout, long epochNanos, String client, Function<LogField, String> fields)
        implements LineContent {
    /** Whether a field has a value: servers write a dash for none. */
    static boolean isPresent(String value) {
        return !value.isEmpty() && !value.equals("-");
    }

    /** A field's value, or empty. Method and path come from the request line where they have no field of their own. */
    String get(LogField field) {
        String value = fields.apply(field);
        boolean path = field.equals(LogField.PATH);
        if (!isPresent(value) && (path || field.equals(LogField.METHOD))) {
            String request = fields.apply(LogField.REQUEST);
            int space = request.indexOf(' ');
            int end = request.indexOf(' ', space + 1);
            value = space < 0
                    ? ""
                    : path
                            ? request.substring(space + 1, end < 0 ? request.length() : end)
                            : request.substring(0, space);
        }
        return !isPresent(value) ? "" : path ? path(value) : value;
    }

    private static String path(String target) {
        int query = target.indexOf('?');
        String path = query < 0 ? target : target.substring(0, query);
        int scheme = path.startsWith("/") ? -1 : path.indexOf("://");
        if (scheme < 0) {
            return path;
        }
        int slash = path.indexOf('/', scheme + 3);
        return slash < 0 ? "/" : path.substring(slash);
    }
}

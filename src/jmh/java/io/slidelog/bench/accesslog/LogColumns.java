package io.slidelog.bench.accesslog;

import com.google.common.primitives.Ints;
import io.slidelog.bench.accesslog.LogLayout.Evidence;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which column of a table, CSV or W3C, holds which field. */
final class LogColumns {
    /** In a table a column named key is meant as the key, and host may be the client; in JSON that is the server. */
    private static final LogField KEY = LogField.named("key");

    private static final LogField HOST = LogField.of("host hostname");
    private static final Pattern UNIT_IN_BRACKETS = Pattern.compile("(?i)\\((s|seconds|utc)\\)");

    private final LogTimes times = new LogTimes();
    private final Map<LogField, Integer> columns = new HashMap<>();
    private final LogLayout layout;
    private final int time;
    private final int client;
    private final int last;
    private final int unit;

    private LogColumns(LogLayout layout, int time, int client, int last, int unit) {
        this.layout = layout;
        this.time = time;
        this.client = client;
        this.last = last;
        this.unit = unit;
    }

    /** The columns that this row names as a header, or that the user has named by number. Null if two are not found. */
    static @Nullable LogColumns named(String format, String words, List<String> row, WantedFields wanted) {
        List<String> titles = titles(row);
        int time = find(titles, wanted.time());
        int client = wanted.keys().isEmpty()
                ? find(titles, KEY, LogField.ADDRESS, LogField.NAME, HOST)
                : find(titles, LogField.ADDRESS);
        int key =
                wanted.keys().isEmpty() || WantedFields.isAddress(wanted.keys().get(0))
                        ? client
                        : find(titles, wanted.keys().get(0));
        if (time < 0 || key < 0 || time == key) {
            return null;
        }
        boolean header = !new LogTimes().isTime(row.get(time));
        String timeTitle = header ? row.get(time) : "column " + (time + 1);
        String keyTitle = header ? row.get(key) : "column " + (key + 1);
        var found = new LogColumns(
                LogLayout.of(
                        format,
                        words,
                        timeTitle,
                        wanted.keys().size() > 1 ? wanted.clientTitle("") : keyTitle,
                        Evidence.STRONG),
                time,
                client,
                Math.max(time, key),
                LogTimes.unit(timeTitle));
        wanted.all().forEach(field -> found.columns.put(field, find(titles, field)));
        return found;
    }

    /** A table of a time and a key, and no header. */
    static LogColumns pair(int time) {
        return new LogColumns(
                LogLayout.of("csv", "CSV", "column " + (time + 1), "column " + (2 - time), Evidence.WEAK),
                time,
                1 - time,
                1,
                LogTimes.BY_SIZE);
    }

    /** Whether a header names a column that is surely meant as the client. */
    static boolean namesKey(List<String> row) {
        return find(titles(row), KEY) >= 0;
    }

    static List<String> titles(List<String> row) {
        return row.stream()
                .map(title -> LogField.plain(UNIT_IN_BRACKETS.matcher(title).replaceAll("")))
                .toList();
    }

    /** The index of the best name of these fields, each a title or a number from 1; or -1. */
    static int find(List<String> titles, LogField... fields) {
        for (LogField field : fields) {
            for (String name : field.names()) {
                int number = Objects.requireNonNullElse(Ints.tryParse(name), titles.indexOf(name) + 1);
                if (number >= 1 && number <= titles.size()) {
                    return number - 1;
                }
            }
        }
        return -1;
    }

    /** Whether the row has no time in the time's column, as a header has none. */
    boolean isHeader(List<String> row) {
        return !times.isTime(cell(row, time));
    }

    LogEntry read(List<String> row) throws UnreadableLine {
        if (row.size() <= last) {
            throw new UnreadableLine("it has too few columns");
        }
        return new LogEntry(
                layout,
                times.parse(LogTimes.dated(cell(row, LogField.DATE), row.get(time)), unit),
                cell(row, client),
                field -> cell(row, field));
    }

    private String cell(List<String> row, LogField field) {
        return cell(row, columns.getOrDefault(field, -1));
    }

    static String cell(List<String> row, int column) {
        return column >= 0 && column < row.size() ? row.get(column) : "";
    }
}

package io.slidelog.bench.workload;

import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The layout of one table: its delimiter, and the columns of time and client. */
final class CsvLogFormat {
    private static final String DELIMITERS = ",;\t|";
    private static final Pattern UNIT_IN_BRACKETS = Pattern.compile("(?i)\\((s|seconds|utc)\\)");

    private final CsvCells cells;
    private final LogTimes times = new LogTimes();
    private final List<String> header;
    private final int time;
    private final int client;
    private final int forwarded;
    private final int date;
    private final int unit;
    private final String name;

    private CsvLogFormat(CsvCells cells, List<String> header, int time, int client, LogFields fields) {
        this.cells = cells;
        this.header = header;
        this.time = time;
        this.client = client;
        forwarded = column(header, fields.forwarded());
        date = column(header, List.of("date"));
        unit = LogFields.unit(title(time));
        name = LogFields.describe("CSV", title(time), title(client));
    }

    /** The layout of a table that starts with this line: a header, or else a row whose meaning is plain. */
    static Optional<CsvLogFormat> startingWith(String line, LogFields fields) {
        for (char delimiter : DELIMITERS.toCharArray()) {
            if (line.indexOf(delimiter) < 0) {
                continue;
            }
            CsvCells cells = new CsvCells(delimiter);
            List<String> row = cells.split(line);
            int time = column(row, fields.times());
            int client = column(row, fields.clients());
            LogTimes times = new LogTimes();
            boolean isRow = time >= 0 && times.isTime(row.get(time));
            if (time < 0 && row.size() == 2) {
                time = times.isTime(row.get(0)) ? 0 : 1;
                client = 1 - time;
                isRow = true;
                // Two small numbers could be anything, and so could a word and a small number.
                if (!times.isTime(row.get(time))
                        || (row.get(time).length() < 10 && (time == 1 || times.isTime(row.get(1))))) {
                    continue;
                }
            }
            if (time >= 0 && client >= 0 && time != client) {
                return Optional.of(new CsvLogFormat(cells, isRow ? List.of() : row, time, client, fields));
            }
        }
        return Optional.empty();
    }

    /** Whether the line could be a row of some table. */
    static boolean hasDelimiter(String line) {
        return DELIMITERS.chars().anyMatch(delimiter -> line.indexOf(delimiter) >= 0);
    }

    /** Whether the line has nothing but empty cells, as spreadsheets save below a table. */
    static boolean isEmptyRow(String line) {
        for (int i = 0; i < line.length(); i++) {
            char c = line.charAt(i);
            if (c != '"' && c != ' ' && DELIMITERS.indexOf(c) < 0) {
                return false;
            }
        }
        return true;
    }

    /** The index of the best of {@code names}, each a title or a number from 1; or -1. */
    private static int column(List<String> row, List<String> names) {
        List<String> titles = row.stream()
                .map(title -> LogFields.plain(UNIT_IN_BRACKETS.matcher(title).replaceAll("")))
                .toList();
        for (String name : names) {
            int number = Objects.requireNonNullElse(Ints.tryParse(name), titles.indexOf(name) + 1);
            if (number >= 1 && number <= row.size()) {
                return number - 1;
            }
        }
        return -1;
    }

    private String title(int column) {
        return header.isEmpty() ? "column " + (column + 1) : header.get(column);
    }

    /** Whether the line is this table's header. */
    boolean isHeader(String line) {
        return !header.isEmpty() && cells.split(line).equals(header);
    }

    /** Null if the row ends inside quotes, and so may go on in the next line. */
    @Nullable
    LogEntry read(String line) throws UnreadableLine {
        List<String> row = cells.split(line);
        if (row.isEmpty()) {
            return null;
        }
        if (row.size() <= Math.max(time, client)) {
            throw new UnreadableLine("it has too few columns");
        }
        String when = row.get(time);
        if (when.indexOf(':') == 1 || when.indexOf(':') == 2) {
            when = (cell(row, date) + " " + when).strip();
        }
        return new LogEntry(name, times.parse(when, unit), row.get(client), cell(row, forwarded));
    }

    private static String cell(List<String> row, int column) {
        return column >= 0 && column < row.size() ? row.get(column) : "";
    }
}

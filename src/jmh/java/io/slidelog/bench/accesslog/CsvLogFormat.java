package io.slidelog.bench.accesslog;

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

    /** A shorter number may count seconds from some start, or be anything else. */
    private static final int FULL_TIME_CHARS = 10;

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

    /** The layout that this line gives as a header, or as a row whose columns the user has named by number. */
    static Optional<CsvLogFormat> named(String line, LogFields fields) {
        for (CsvCells cells : splitters(line)) {
            List<String> row = cells.split(line);
            int time = column(row, fields.times());
            int client = column(row, fields.clients());
            if (time >= 0 && client >= 0 && time != client) {
                List<String> header = new LogTimes().isTime(row.get(time)) ? List.of() : row;
                return Optional.of(new CsvLogFormat(cells, header, time, client, fields));
            }
        }
        return Optional.empty();
    }

    /** The layout of a table without a header, if this row has two cells and only one of them can be the time. */
    static Optional<CsvLogFormat> guessed(String line, LogFields fields) {
        LogTimes times = new LogTimes();
        for (CsvCells cells : splitters(line)) {
            List<String> row = cells.split(line);
            if (row.size() != 2) {
                continue;
            }
            boolean first = times.isTime(row.get(0));
            boolean second = times.isTime(row.get(1));
            boolean firstInFull = first && row.get(0).length() >= FULL_TIME_CHARS;
            boolean secondInFull = second && row.get(1).length() >= FULL_TIME_CHARS;
            if (firstInFull != secondInFull || (first && !second)) {
                int time = secondInFull ? 1 : 0;
                return Optional.of(new CsvLogFormat(cells, List.of(), time, 1 - time, fields));
            }
        }
        return Optional.empty();
    }

    private static List<CsvCells> splitters(String line) {
        return DELIMITERS
                .chars()
                .filter(delimiter -> line.indexOf(delimiter) >= 0)
                .mapToObj(delimiter -> new CsvCells((char) delimiter))
                .toList();
    }

    /** Whether the line could be a row of some table. */
    static boolean hasDelimiter(String line) {
        return DELIMITERS.chars().anyMatch(delimiter -> line.indexOf(delimiter) >= 0);
    }

    /** Whether the line is blank, or a spreadsheet's filler: a row of empty cells, or {@code sep=;} above the table. */
    static boolean isEmptyRow(String line) {
        for (int i = line.startsWith("sep=") ? 4 : 0; i < line.length(); i++) {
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

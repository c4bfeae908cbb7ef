package io.slidelog.bench.accesslog;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One table: either each row is a request, or it is a log service's export, with a whole line in one column. */
final class CsvLogFormat {
    private static final String DELIMITERS = ",;\t|";

    /** A shorter number may count seconds from some start, or be anything else. */
    private static final int FULL_TIME_CHARS = 10;

    /** In {@code 09:00:00,123 INFO ready} the comma is a decimal one. */
    private static final Pattern AFTER_SECONDS = Pattern.compile("\\d{3}\\W*?\\s.*");

    private final CsvCells cells;
    private final List<String> header;
    private final int stamp;
    private @Nullable LogColumns columns;
    private int enclosed;

    /** Tells a cell that is a request by itself, while the first rows may still show this to be an export. */
    private @Nullable Predicate<String> isRequest;

    private int rows;

    private CsvLogFormat(CsvCells cells, List<String> header, @Nullable LogColumns columns, int enclosed) {
        this.cells = cells;
        this.header = header;
        this.columns = columns;
        this.enclosed = enclosed;
        stamp = LogColumns.find(LogColumns.titles(header), LogField.TIME);
    }

    /** Finds the table that a line starts. */
    static final class Finder {
        private static final int ROWS_STUDIED = 200;

        private final List<CsvCells> splitters =
                DELIMITERS.chars().mapToObj(c -> new CsvCells((char) c)).toList();
        private final WantedFields wanted;
        private final Predicate<String> isRequest;

        Finder(WantedFields wanted, Predicate<String> isRequest) {
            this.wanted = wanted;
            this.isRequest = isRequest;
        }

        /** The table of which this line is the header, or a row whose columns the user has named by number. */
        @Nullable
        CsvLogFormat named(String line) {
            for (CsvCells cells : splitters) {
                List<String> row = cells.splits(line) ? cells.split(line) : List.of();
                List<String> titles = LogColumns.titles(row);
                LogColumns columns = LogColumns.named("csv", "CSV", row, wanted);
                if (columns != null) {
                    var table = new CsvLogFormat(cells, columns.isHeader(row) ? row : List.of(), columns, -1);
                    table.isRequest = wanted.keys().isEmpty() && !LogColumns.namesKey(row) ? isRequest : null;
                    // Beside a message, host is the machine that wrote it.
                    if (table.isRequest == null
                            || LogColumns.find(titles, LogField.LINE) < 0
                            || LogColumns.find(titles, LogField.ADDRESS, LogField.NAME) >= 0) {
                        return table;
                    }
                }
                int enclosed = LogColumns.find(titles, LogField.LINE);
                if (enclosed >= 0 && LogColumns.find(titles, LogField.TIME) >= 0) {
                    var table = new CsvLogFormat(cells, row, null, enclosed);
                    table.isRequest = isRequest;
                    return table;
                }
            }
            return null;
        }

        /** The export without a known header of which this is a row. */
        @Nullable
        CsvLogFormat export(String line) {
            for (CsvCells cells : splitters) {
                int enclosed = cells.splits(line) || line.startsWith("\"") ? request(cells.split(line), isRequest) : -1;
                if (enclosed >= 0) {
                    return new CsvLogFormat(cells, List.of(), null, enclosed);
                }
            }
            return null;
        }

        /** The table without a header, if this row has two cells and only one of them can be the time. */
        @Nullable
        CsvLogFormat pair(String line) {
            LogTimes times = new LogTimes();
            for (CsvCells cells : splitters) {
                List<String> row = cells.splits(line) ? cells.split(line) : List.of();
                if (row.size() != 2 || AFTER_SECONDS.matcher(row.get(1)).matches()) {
                    continue;
                }
                boolean first = times.isTime(row.get(0));
                boolean second = times.isTime(row.get(1));
                boolean firstInFull = first && row.get(0).length() >= FULL_TIME_CHARS;
                boolean secondInFull = second && row.get(1).length() >= FULL_TIME_CHARS;
                if (firstInFull != secondInFull || (first && !second)) {
                    var table = new CsvLogFormat(cells, List.of(), LogColumns.pair(secondInFull ? 1 : 0), -1);
                    table.isRequest = isRequest;
                    return table;
                }
            }
            return null;
        }
    }

    private static int request(List<String> row, Predicate<String> isRequest) {
        for (int column = 0; column < row.size(); column++) {
            if (isRequest.test(row.get(column))) {
                return column;
            }
        }
        return -1;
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

    /** Whether the line is this table's header. */
    boolean isHeader(String line) {
        return !header.isEmpty() && cells.split(line).equals(header);
    }

    /** Null if the row ends inside quotes, and so may go on in the next line. */
    @Nullable
    LineContent read(String line) throws UnreadableLine {
        List<String> row = cells.split(line);
        if (row.isEmpty()) {
            return null;
        }
        if (isRequest != null && row.size() > 1) {
            int found = request(row, isRequest);
            if (found >= 0) {
                enclosed = found;
                columns = null;
            }
            isRequest = found >= 0 || ++rows == Finder.ROWS_STUDIED ? null : isRequest;
        }
        if (columns != null) {
            return columns.read(row);
        }
        if (row.size() <= enclosed || row.equals(header)) {
            throw new UnreadableLine("it has too few columns");
        }
        return new LineContent.Enclosed(row.get(enclosed), LogColumns.cell(row, stamp), true);
    }
}

package io.slidelog.bench.accesslog;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns the lines of one file into entries.
 *
 * <p>Each line is told by its own shape, so a log whose format changed midway loses nothing. Only a table has state: its
 * layout, from the header on, and a row whose quotes are still open. Such a row is given up as soon as a line is a request
 * by itself, so a row that was cut short costs no other.
 */
final class LogParser {
    private static final int MAX_ROW_LINES = 100;

    /** Where the entries and the unreadable lines go. */
    interface Sink {
        void accept(LogEntry entry) throws UnreadableLine, IOException;

        void skip(long number, String line, String reason);
    }

    private final Sink sink;
    private final CommonLogFormat common;
    private final JsonLogFormat json;
    private final LogFields columns;
    private @Nullable CsvLogFormat table;
    private boolean mayGuess;
    private String openRow = "";
    private long openRowNumber;
    private int openRowLines;

    LogParser(LogOptions options, Sink sink) {
        this.sink = sink;
        common = new CommonLogFormat(options);
        json = new JsonLogFormat(options);
        columns = LogFields.csv(options);
        mayGuess = options.timeField() == null && options.keyField() == null;
    }

    void parse(LogLines lines) throws IOException {
        for (String line = lines.next(); line != null; line = lines.next()) {
            try {
                if (line.length() > LogLines.MAX_CHARS) {
                    throw new UnreadableLine("it is longer than " + LogLines.MAX_CHARS + " characters");
                }
                if (!(openRowLines > 0 && continuesRow(line)) && !CsvLogFormat.isEmptyRow(line)) {
                    parse(line, lines.number());
                }
            } catch (UnreadableLine e) {
                sink.skip(lines.number(), line, String.valueOf(e.getMessage()));
            }
        }
        giveUpRow();
    }

    private void parse(String line, long number) throws UnreadableLine, IOException {
        if (table == null) {
            LogEntry entry = standalone(line);
            if (entry != null) {
                mayGuess = false;
                sink.accept(entry);
                return;
            }
            table = CsvLogFormat.named(line, columns)
                    .or(() -> mayGuess ? CsvLogFormat.guessed(line, columns) : Optional.empty())
                    .orElseThrow(() -> new UnreadableLine(
                            CsvLogFormat.hasDelimiter(line)
                                    ? "it is in no known format; if it is CSV, no header names a time and a key"
                                            + " column (name them with --time-field and --key-field)"
                                    : "it is in no known format"));
        }
        LogEntry entry;
        try {
            entry = table.read(line);
        } catch (UnreadableLine notARow) {
            outsideTable(line, notARow);
            return;
        }
        if (entry != null) {
            sink.accept(entry);
        } else {
            openRow = line;
            openRowNumber = number;
            openRowLines = 1;
        }
    }

    private @Nullable LogEntry standalone(String line) throws UnreadableLine {
        String text = line.strip();
        if (text.startsWith("[{")) {
            throw new UnreadableLine("it is a JSON array: write one object per line, as jq -c '.[]' does");
        }
        return text.startsWith("{") ? json.read(text) : common.read(text);
    }

    /** Takes a line that is no row as a header, perhaps of another table, or as a line of another format. */
    private void outsideTable(String line, UnreadableLine notARow) throws UnreadableLine, IOException {
        Optional<CsvLogFormat> next = CsvLogFormat.named(line, columns).filter(found -> found.isHeader(line));
        if (next.isPresent()) {
            table = next.get();
            return;
        }
        LogEntry entry = standalone(line);
        if (entry == null) {
            throw notARow;
        }
        sink.accept(entry);
    }

    /** Adds the line to the open row and returns true, or gives the row up. */
    private boolean continuesRow(String line) throws IOException {
        if (table == null
                || openRowLines == MAX_ROW_LINES
                || openRow.length() > LogLines.MAX_CHARS
                || isRequest(table, line)) {
            giveUpRow();
            return false;
        }
        openRow += "\n" + line;
        openRowLines++;
        try {
            LogEntry entry = table.read(openRow);
            if (entry != null) {
                sink.accept(entry);
                openRowLines = 0;
            }
        } catch (UnreadableLine e) {
            skipRow(String.valueOf(e.getMessage()));
        }
        return true;
    }

    private boolean isRequest(CsvLogFormat table, String line) {
        try {
            return table.read(line) != null || standalone(line) != null;
        } catch (UnreadableLine notARow) {
            try {
                return standalone(line) != null;
            } catch (UnreadableLine e) {
                return false;
            }
        }
    }

    private void giveUpRow() {
        skipRow("a quote is never closed");
    }

    private void skipRow(String reason) {
        if (openRowLines > 0) {
            openRow.lines().filter(line -> !line.isBlank()).forEach(line -> sink.skip(openRowNumber, line, reason));
            openRowLines = 0;
        }
    }
}

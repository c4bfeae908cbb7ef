package io.slidelog.bench.accesslog;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;

/**
 * Splits one row at a time, so that a quote left open spoils its own row and not the rest of the file. One parser is fed
 * row after row, since making one costs more than a row does.
 */
final class CsvCells {
    private final CSVFormat format;
    private String row = "";
    private int position;
    private Iterator<CSVRecord> records;

    CsvCells(char delimiter) {
        format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(true)
                .setTrailingData(true)
                .setTrim(true)
                .get();
        records = open();
    }

    /** Whether the line has this delimiter at all. */
    boolean splits(String line) {
        return line.contains(format.getDelimiterString());
    }

    /** The cells of a row, or none if it ends inside quotes. */
    List<String> split(String line) {
        row = line + "\n";
        position = 0;
        try {
            return List.of(records.next().values());
        } catch (UncheckedIOException e) {
            records = open();
            return List.of();
        }
    }

    private Iterator<CSVRecord> open() {
        Reader feed = new Reader() {
            @Override
            public int read(char[] into, int offset, int most) {
                int count = Math.min(most, row.length() - position);
                row.getChars(position, position + count, into, offset);
                position += count;
                return count == 0 ? -1 : count;
            }

            @Override
            public void close() {}
        };
        try {
            return format.parse(feed).iterator();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

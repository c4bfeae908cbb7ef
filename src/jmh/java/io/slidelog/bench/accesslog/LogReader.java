package io.slidelog.bench.accesslog;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;
import org.jspecify.annotations.Nullable;

/** Gathers the requests of one or more files, and keeps account of what it could not read. Good for one reading. */
final class LogReader implements LogParser.Sink {
    static final int MAX_REQUESTS = 100_000_000;

    private static final int MAX_FORMATS = 8;
    private static final long FIRST_YEARS_NANOS = TimeUnit.DAYS.toNanos(3650);
    private static final String FORMATS = "The formats are Common and Combined logs, JSON Lines from nginx, Caddy or"
            + " Traefik, and CSV with a time and a key column; plain or gzipped.";

    private final LogOptions options;
    private final int maxRequests;
    private final ClientNames names;
    private final ClientTable table = new ClientTable();
    private final Set<String> formats = new LinkedHashSet<>();
    private final List<String> notes = new ArrayList<>();
    private LongArrayList times = new LongArrayList();
    private IntArrayList clients = new IntArrayList();
    private String source = "";
    private long skipped;
    private long earlyTimes;
    private String firstReason = "";
    private @Nullable String firstSkipped;
    private @Nullable String secondReason;

    LogReader(LogOptions options, int maxRequests) {
        this.options = options;
        this.maxRequests = maxRequests;
        names = new ClientNames(options);
    }

    AccessLog read(List<Path> files, InputStream standardInput) throws IOException {
        for (Path file : files) {
            if (file.toString().equals("-")) {
                read("standard input", standardInput);
            } else if (Files.isDirectory(file)) {
                throw new IOException(file + " is a folder: name the log files in it");
            } else {
                try (InputStream in = Files.newInputStream(file)) {
                    read(String.valueOf(file.getFileName()), in);
                }
            }
        }
        if (times.isEmpty()) {
            // The first line may be a title, and then only a later one shows what is wrong with the rest.
            throw new IOException(Stream.of("no readable line. " + FORMATS, firstSkipped, secondReason)
                    .filter(Objects::nonNull)
                    .collect(Collectors.joining(System.lineSeparator() + "  ")));
        }
        return finish();
    }

    private void read(String name, InputStream in) throws IOException {
        source = Printable.ascii(name, 100);
        try {
            LogLines lines = new LogLines(in);
            new LogParser(options, this).parse(lines);
            if (lines.metNonText()) {
                notes.add("Bytes that are not UTF-8 were ignored in " + source
                        + ". If clients' names differ in such bytes, convert the file to UTF-8.");
            }
        } catch (EOFException | ZipException e) {
            throw new IOException(
                    source + " is a damaged or unfinished gzip file; to replay what is left, pipe it through zcat", e);
        }
    }

    @Override
    public void accept(LogEntry entry) throws UnreadableLine, IOException {
        String name = names.of(entry);
        if (times.size() == maxRequests) {
            throw new IOException("the log has more than " + maxRequests + " requests: replay a part of it");
        }
        clients.addInt(table.number(name));
        times.addLong(entry.epochNanos());
        earlyTimes += entry.epochNanos() < FIRST_YEARS_NANOS ? 1 : 0;
        if (formats.size() < MAX_FORMATS) {
            formats.add(entry.format());
        }
    }

    @Override
    public void skip(long number, String line, String reason) {
        if (skipped++ == 0) {
            firstSkipped = describe(number, line, reason);
            firstReason = reason;
        } else if (secondReason == null && !reason.equals(firstReason)) {
            secondReason = describe(number, line, reason);
        }
    }

    private String describe(long number, String line, String reason) {
        return "line " + number + " of " + source + ": " + reason + ": " + Printable.ascii(line, 200);
    }

    private AccessLog finish() {
        names.addNotes(notes);
        if (earlyTimes > 0) {
            notes.add("Times before 1980 were met (lines: " + earlyTimes + "). A small number is read as seconds"
                    + " since 1970, unless its field is named like time_ms.");
        }
        // Each list goes before the next copy is made, which keeps the peak of memory down.
        table.seal();
        long[] allTimes = times.toLongArray();
        times = new LongArrayList();
        int[] allClients = clients.toIntArray();
        clients = new IntArrayList();
        return new AccessLog(
                allTimes,
                allClients,
                table,
                new AccessLog.Reading(
                        List.copyOf(formats), skipped, Optional.ofNullable(firstSkipped), List.copyOf(notes)));
    }
}

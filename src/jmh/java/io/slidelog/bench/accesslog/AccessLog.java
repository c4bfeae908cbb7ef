package io.slidelog.bench.accesslog;

import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The requests of an access log in time order: when each came, and from whom. Requests of the same instant keep the
 * order of their lines. Clients are numbered from zero, so that a request costs twelve bytes.
 */
public final class AccessLog {
    /**
     * What the reader met on its way. All text is safe to print.
     *
     * @param formats each format met, with the fields that gave time and client
     * @param firstSkipped where the first unreadable line is, why it is unreadable, and how it starts
     * @param notes what the user should know before trusting the result
     */
    public record Reading(List<String> formats, long skippedLines, Optional<String> firstSkipped, List<String> notes) {}

    private final long[] times;
    private final int[] clients;
    private final ClientTable names;
    private final Reading reading;

    /** Takes the requests in the order of their lines. */
    AccessLog(long[] times, int[] clients, ClientTable names, Reading reading) {
        this.times = times.clone();
        Arrays.sort(this.times);
        this.clients = new int[clients.length];
        int[] placed = new int[clients.length];
        for (int line = 0; line < times.length; line++) {
            int first = firstAt(this.times, times[line]);
            this.clients[first + placed[first]++] = clients[line];
        }
        this.names = names;
        this.reading = reading;
    }

    /**
     * Reads one log, plain or gzipped, with the default options. The path {@code -} is standard input.
     *
     * @throws IOException also if no line is readable, or the log is past a limit
     */
    public static AccessLog read(Path file) throws IOException {
        return read(List.of(file), LogOptions.DEFAULT, System.in);
    }

    /** Reads several logs as one. The path {@code -} stands for {@code standardInput}. */
    public static AccessLog read(List<Path> files, LogOptions options, InputStream standardInput) throws IOException {
        try {
            return new LogReader(options, LogReader.MAX_REQUESTS).read(files, standardInput);
        } catch (OutOfMemoryError e) {
            // Nothing of the reader is reachable from here, so there is room again.
            throw new IOException(
                    "the log does not fit in a heap of " + (Runtime.getRuntime().maxMemory() >> 20)
                            + " MB: allow 1 GB for every ten million lines, as in java -Xmx4g -jar ...",
                    e);
        }
    }

    private static int firstAt(long[] sorted, long time) {
        int low = 0;
        int high = sorted.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < time) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** The number of requests; at least one. */
    public int requests() {
        return times.length;
    }

    /** The number of distinct clients. */
    public int clients() {
        return names.size();
    }

    /** When a request came, in nanoseconds since 1970. */
    public long epochNanos(int request) {
        return times[request];
    }

    /** The number of a request's client, below {@link #clients()}. */
    public int client(int request) {
        return clients[request];
    }

    /** A client's address or name. It is the log's own text: see {@link Printable}. */
    public String name(int client) {
        return names.name(client);
    }

    /** A key per request, in time order: an IPv4 address as its unsigned value, and any other client as a hash. */
    public long[] keys() {
        long[] byClient = new long[clients()];
        Arrays.setAll(byClient, client -> key(name(client)));
        return Arrays.stream(clients).mapToLong(client -> byClient[client]).toArray();
    }

    private static long key(String name) {
        return name.indexOf(':') < 0 && InetAddresses.isInetAddress(name)
                ? Integer.toUnsignedLong(InetAddresses.coerceToInteger(InetAddresses.forString(name)))
                : Hashing.komihash5_0().hashCharsToLong(name);
    }

    /** The formats met and the lines skipped. */
    public Reading reading() {
        return reading;
    }
}

package io.slidelog.bench.accesslog;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names under which JSON and CSV logs keep a time, a client and a forwarded list. Each list has the best first. */
record LogFields(List<String> times, List<String> clients, List<String> forwarded) {
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}]");

    /** The start of a request comes before its end, and a fine clock before a coarse one. */
    private static final String TIMES = "StartUTC StartLocal msec ts timestamp time_iso8601 time_local time datetime"
            + " timestamp_ms time_ms ts_ms epoch_ms timestamp_us time_us timestamp_ns time_ns epoch unix_time"
            + " timestamp_utc time_utc event_time start_time created_at date seconds t";

    private static final String CLIENTS = "request.client_ip request.remote_ip request.remote_addr ClientHost client_ip"
            + " remote_addr remote_ip ClientAddr remote_address client_address remote_host ip ip_address source_ip"
            + " src_ip c-ip client remote address addr key client_key api_key client_id user_id user username tenant";

    private static final String FORWARDED = "http_x_forwarded_for x_forwarded_for request.headers.X-Forwarded-For"
            + " request_X-Forwarded-For forwarded_for xff";

    static LogFields json(LogOptions options) {
        return of(options, CLIENTS);
    }

    /** In a table a column named key is meant as the key, and host may be the client; in JSON that is the server. */
    static LogFields csv(LogOptions options) {
        return of(options, "key " + CLIENTS + " host hostname");
    }

    private static LogFields of(LogOptions options, String clients) {
        return new LogFields(
                names(options.timeField(), TIMES), names(options.keyField(), clients), names(null, FORWARDED));
    }

    private static List<String> names(@Nullable String chosen, String usual) {
        return chosen != null
                ? List.of(plain(chosen))
                : Arrays.stream(usual.split(" ")).map(LogFields::plain).toList();
    }

    /** A name without case or punctuation, so that {@code Client IP} and {@code client_ip} are one. */
    static String plain(String name) {
        return PUNCTUATION.matcher(name).replaceAll("").toLowerCase(Locale.ROOT);
    }

    /** The unit that a name such as {@code time_ms} gives its numbers, for {@link LogTimes#parse}. */
    static int unit(String name) {
        String plain = plain(name);
        return plain.endsWith("ms") ? 3 : plain.endsWith("us") ? 6 : plain.endsWith("ns") ? 9 : LogTimes.BY_SIZE;
    }

    static String describe(String format, String time, String client) {
        return format + " (time from " + Printable.ascii(time, 40) + ", client from " + Printable.ascii(client, 40)
                + ")";
    }
}

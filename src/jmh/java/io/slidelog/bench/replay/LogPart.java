package io.slidelog.bench.replay;

import io.slidelog.bench.accesslog.AccessLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

/**
 * Some of a log's requests, in time order, with their clients numbered from zero: those that one rule judged, or one
 * shard of the clients.
 *
 * @param requests each one's place in the log
 * @param clientOf the client of a request, by the request's place here
 */
@SuppressWarnings("ArrayRecordComponent") // A part equals only itself, as its array does.
record LogPart(AccessLog log, int[] requests, int clients, IntUnaryOperator clientOf, IntFunction<String> nameOf) {
    static final int CLIENTS_PER_SHARD = 1 << 16;

    /**
     * Splits a log by client. Under a single limit, what a limiter answers one client never depends on another. So each
     * shard can have a limiter of its own, in memory that does not grow with the clients.
     */
    static List<LogPart> shards(AccessLog log, int clientsPerShard) {
        int[] sizes = new int[(log.clients() - 1) / clientsPerShard + 1];
        for (int request = 0; request < log.requests(); request++) {
            sizes[log.client(request) / clientsPerShard]++;
        }
        List<LogPart> shards = new ArrayList<>();
        for (int size : sizes) {
            int first = shards.size() * clientsPerShard;
            int[] requests = new int[size];
            shards.add(new LogPart(
                    log,
                    requests,
                    Math.min(clientsPerShard, log.clients() - first),
                    request -> log.client(requests[request]) - first,
                    client -> log.name(first + client)));
        }
        for (int request = log.requests() - 1; request >= 0; request--) {
            int shard = log.client(request) / clientsPerShard;
            shards.get(shard).requests[--sizes[shard]] = request;
        }
        return shards;
    }

    int size() {
        return requests.length;
    }

    long epochNanos(int request) {
        return log.epochNanos(requests[request]);
    }

    int client(int request) {
        return clientOf.applyAsInt(request);
    }

    /** For each client, the most of its counted requests in any (t - window, t]. */
    int[] peaks(Duration window, IntPredicate counted) {
        long windowNanos = window.toNanos();
        int[] inWindow = new int[clients];
        int[] peaks = new int[clients];
        int oldest = 0;
        for (int request = 0; request < size(); request++) {
            for (long now = epochNanos(request); now - epochNanos(oldest) >= windowNanos; oldest++) {
                inWindow[client(oldest)] -= counted.test(oldest) ? 1 : 0;
            }
            if (counted.test(request)) {
                int client = client(request);
                peaks[client] = Math.max(peaks[client], ++inWindow[client]);
            }
        }
        return peaks;
    }
}

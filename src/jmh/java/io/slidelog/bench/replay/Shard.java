package io.slidelog.bench.replay;

import io.slidelog.Limit;
import io.slidelog.bench.accesslog.AccessLog;
import io.slidelog.local.Design;
import io.slidelog.local.LocalLimiter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntPredicate;

/**
 * The requests of a run of clients, in time order. Within a shard, requests and clients are numbered from zero.
 *
 * <p>What a limiter says to one client never depends on another. So each shard gets a limiter of its own, on the log's
 * true clock, and the answers are those of one limiter for all, in memory that does not grow with the clients.
 */
final class Shard {
    static final int CLIENTS = 1 << 16;

    private final AccessLog log;
    private final int firstClient;
    private final int clients;
    private final int[] requests;
    private int size;

    private Shard(AccessLog log, int firstClient, int clients, int requests) {
        this.log = log;
        this.firstClient = firstClient;
        this.clients = clients;
        this.requests = new int[requests];
    }

    static List<Shard> split(AccessLog log, int clientsPerShard) {
        int[] sizes = new int[(log.clients() - 1) / clientsPerShard + 1];
        for (int request = 0; request < log.requests(); request++) {
            sizes[log.client(request) / clientsPerShard]++;
        }
        List<Shard> shards = new ArrayList<>();
        for (int size : sizes) {
            int first = shards.size() * clientsPerShard;
            shards.add(new Shard(log, first, Math.min(clientsPerShard, log.clients() - first), size));
        }
        for (int request = 0; request < log.requests(); request++) {
            Shard shard = shards.get(log.client(request) / clientsPerShard);
            shard.requests[shard.size++] = request;
        }
        return shards;
    }

    int size() {
        return size;
    }

    int clients() {
        return clients;
    }

    long epochNanos(int request) {
        return log.epochNanos(requests[request]);
    }

    int client(int request) {
        return log.client(requests[request]) - firstClient;
    }

    String name(int client) {
        return log.name(firstClient + client);
    }

    /** The requests that a new limiter of this design refuses. */
    BitSet refusals(Design design, Limit limit) {
        BitSet refused = new BitSet(size);
        AtomicLong clock = new AtomicLong(epochNanos(0));
        try (LocalLimiter limiter = LocalLimiter.builder()
                .design(design)
                .limit(limit)
                .clock(clock::get)
                .build()) {
            for (int request = 0; request < size; request++) {
                clock.setPlain(epochNanos(request));
                if (!limiter.tryAcquire(client(request))) {
                    refused.set(request);
                }
            }
        }
        return refused;
    }

    /** For each client, the most of its counted requests in any (t - window, t]. */
    int[] peaks(Duration window, IntPredicate counted) {
        long windowNanos = window.toNanos();
        int[] inWindow = new int[clients];
        int[] peaks = new int[clients];
        int oldest = 0;
        for (int request = 0; request < size; request++) {
            for (; epochNanos(request) - epochNanos(oldest) >= windowNanos; oldest++) {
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

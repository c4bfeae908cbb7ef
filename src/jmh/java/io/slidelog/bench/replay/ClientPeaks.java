package io.slidelog.bench.replay;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * What every other limit in one window would do. A client's peak is the most requests that it sent in one window, and
 * the exact rule refuses it if and only if its peak is above the limit. So the peaks alone tell how many clients a limit
 * refuses. To count the refused requests, those clients' times are gone through again for each limit.
 */
final class ClientPeaks {
    /** About half a second. Where every limit would take more steps, only the rounder ones are counted. */
    static final long STEPS = 200_000_000;

    private static final class Group {
        int clients;
        long requests;
    }

    private final Duration window;
    private final List<LogPart> shards = new ArrayList<>();
    private final NavigableMap<Integer, Group> byPeak = new TreeMap<>();

    ClientPeaks(Duration window) {
        this.window = window;
    }

    /** Adds a shard, and returns the peaks of its clients. */
    int[] add(LogPart shard) {
        int[] peaks = shard.peaks(window, request -> true);
        int[] requests = requests(shard);
        for (int client = 0; client < peaks.length; client++) {
            Group group = byPeak.computeIfAbsent(peaks[client], peak -> new Group());
            group.clients++;
            group.requests += requests[client];
        }
        if (Arrays.stream(peaks).anyMatch(peak -> peak > 1)) {
            shards.add(shard);
        }
        return peaks;
    }

    private static int[] requests(LogPart shard) {
        int[] requests = new int[shard.clients()];
        for (int request = 0; request < shard.size(); request++) {
            requests[shard.client(request)]++;
        }
        return requests;
    }

    SortedMap<Integer, Integer> clientsByPeak() {
        SortedMap<Integer, Integer> clients = new TreeMap<>();
        byPeak.forEach((peak, group) -> clients.put(peak, group.clients));
        return clients;
    }

    /** The lowest peak that so many clients in a thousand stay within. */
    int percentile(int perThousand) {
        long clients =
                byPeak.values().stream().mapToLong(group -> group.clients).sum();
        long spared = 0;
        for (Map.Entry<Integer, Group> peak : byPeak.entrySet()) {
            spared += peak.getValue().clients;
            if (spared * 1000 >= clients * perThousand) {
                return peak.getKey();
            }
        }
        return byPeak.lastKey();
    }

    /** The requests refused by {@code asked} permits, and by as many others up to the highest peak as there is time for. */
    SortedMap<Integer, Integer> refusedByPermits(List<Integer> asked, long steps) {
        int[] permits = affordable(asked, steps);
        int[] refused = new int[permits.length];
        for (LogPart shard : shards) {
            int[] peaks = shard.peaks(window, request -> true);
            // Each client's times are put side by side. This then holds where each client's run starts.
            int[] starts = requests(shard);
            Arrays.parallelPrefix(starts, Integer::sum);
            long[] times = new long[shard.size()];
            for (int request = shard.size() - 1; request >= 0; request--) {
                times[--starts[shard.client(request)]] = shard.epochNanos(request);
            }
            long[] ring = new long[byPeak.lastKey()];
            for (int client = 0; client < peaks.length; client++) {
                int end = client + 1 < starts.length ? starts[client + 1] : times.length;
                for (int i = 0; permits[i] < peaks[client]; i++) {
                    refused[i] += refused(times, starts[client], end, permits[i], ring);
                }
            }
        }
        SortedMap<Integer, Integer> byPermits = new TreeMap<>();
        IntStream.range(0, permits.length).forEach(i -> byPermits.put(permits[i], refused[i]));
        return byPermits;
    }

    /** In order, and ending at or above the highest peak. Numbers of one significant digit are always among them. */
    private int[] affordable(List<Integer> asked, long steps) {
        int highest = byPeak.lastKey();
        NavigableMap<Integer, Long> stepsBelowPeak = new TreeMap<>();
        long requests = 0;
        for (Map.Entry<Integer, Group> peak : byPeak.descendingMap().entrySet()) {
            requests += peak.getValue().requests;
            stepsBelowPeak.put(peak.getKey(), requests);
        }
        int[] chosen = {};
        for (int bound = 10; bound <= 100_000; bound *= 10) {
            IntStream.Builder round = IntStream.builder();
            long cost = 0;
            for (int permits = 1, step = 1; permits < highest; permits += step) {
                round.add(permits);
                cost += stepsBelowPeak
                        .tailMap(permits, false)
                        .values()
                        .iterator()
                        .next();
                step *= permits / step == bound ? 10 : 1;
            }
            if (cost > steps && bound > 10) {
                break;
            }
            chosen = round.build().toArray();
        }
        return IntStream.concat(
                        Arrays.stream(chosen),
                        IntStream.concat(IntStream.of(highest), asked.stream().mapToInt(permits -> permits)))
                .distinct()
                .sorted()
                .toArray();
    }

    /** The exact rule without a limiter's upkeep: a request passes once the one {@code permits} before it has left. */
    private int refused(long[] times, int from, int to, int permits, long[] ring) {
        long windowNanos = window.toNanos();
        System.arraycopy(times, from, ring, 0, permits);
        int oldest = 0;
        int refused = 0;
        for (int request = from + permits; request < to; request++) {
            if (times[request] - ring[oldest] < windowNanos) {
                refused++;
            } else {
                ring[oldest] = times[request];
                oldest = oldest + 1 == permits ? 0 : oldest + 1;
            }
        }
        return refused;
    }
}

package io.slidelog.bench.replay;

import io.slidelog.bench.accesslog.AccessLog;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** The log's span in equal periods of a round length, with the requests in each. */
record Timeline(long startSeconds, long stepSeconds, List<Integer> requests) {
    private static final int PERIODS = 240;
    private static final long DAY = TimeUnit.DAYS.toSeconds(1);

    static Timeline of(AccessLog log) {
        long first = TimeUnit.NANOSECONDS.toSeconds(log.epochNanos(0));
        long last = TimeUnit.NANOSECONDS.toSeconds(log.epochNanos(log.requests() - 1));
        long least = (last - first) / PERIODS + 1;
        long step = LongStream.of(1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200)
                .filter(round -> round >= least)
                .findFirst()
                .orElse((least + DAY - 1) / DAY * DAY);
        Timeline empty = new Timeline(first - first % step, step, List.of());
        int[] requests = new int[(int) (last / step - first / step + 1)];
        for (int request = 0; request < log.requests(); request++) {
            requests[empty.period(log.epochNanos(request))]++;
        }
        return new Timeline(
                empty.startSeconds, step, Arrays.stream(requests).boxed().toList());
    }

    int period(long epochNanos) {
        return (int) ((TimeUnit.NANOSECONDS.toSeconds(epochNanos) - startSeconds) / stepSeconds);
    }

    Instant start(int period) {
        return Instant.ofEpochSecond(startSeconds + period * stepSeconds);
    }
}

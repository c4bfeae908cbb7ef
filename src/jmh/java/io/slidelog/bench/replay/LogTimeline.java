package io.slidelog.bench.replay;

import io.slidelog.bench.accesslog.AccessLog;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** The log's span in equal periods of a round length. */
record LogTimeline(long startSeconds, long stepSeconds, int periods) {
    private static final int PERIODS = 240;
    private static final long DAY = TimeUnit.DAYS.toSeconds(1);

    static LogTimeline of(AccessLog log) {
        long first = TimeUnit.NANOSECONDS.toSeconds(log.epochNanos(0));
        long last = TimeUnit.NANOSECONDS.toSeconds(log.epochNanos(log.requests() - 1));
        long least = (last - first) / PERIODS + 1;
        long step = LongStream.of(1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200)
                .filter(round -> round >= least)
                .findFirst()
                .orElse((least + DAY - 1) / DAY * DAY);
        return new LogTimeline(first - first % step, step, (int) (last / step - first / step + 1));
    }

    int period(long epochNanos) {
        return (int) ((TimeUnit.NANOSECONDS.toSeconds(epochNanos) - startSeconds) / stepSeconds);
    }

    Instant start(int period) {
        return Instant.ofEpochSecond(startSeconds + period * stepSeconds);
    }
}

package io.slidelog.upstream;

import io.slidelog.FakeClock;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** A fake clock with a timer on it, for one thread. The clock wraps two seconds in. */
final class VirtualTime implements Timer {
    static final long MILLISECOND = 1_000_000;
    static final long SECOND = 1000 * MILLISECOND;

    private final FakeClock clock = new FakeClock(Long.MAX_VALUE - 2 * SECOND);
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::order));
    private long now;
    private long scheduled;

    private record Event(long at, long order, Runnable task, Future<?> handle) {}

    UpstreamLimiter limiter(UpstreamLimiter.Builder builder) {
        return limiter(builder, 1);
    }

    UpstreamLimiter limiter(UpstreamLimiter.Builder builder, long seed) {
        return builder.clock(clock).build(this, new SplittableRandom(seed));
    }

    long now() {
        return now;
    }

    @Override
    public Future<?> schedule(long delayNanos, Runnable task) {
        Future<?> handle = new FutureTask<>(() -> null);
        events.add(new Event(now + delayNanos, scheduled++, task, handle));
        return handle;
    }

    void after(long delayNanos, Runnable task) {
        var unused = schedule(delayNanos, task);
    }

    long pendingTasks() {
        return events.stream().filter(event -> !event.handle.isCancelled()).count();
    }

    void advance(long nanos) {
        long end = now + nanos;
        while (!events.isEmpty() && events.peek().at <= end) {
            Event event = events.remove();
            moveTo(event.at);
            if (!event.handle.isCancelled()) {
                event.task.run();
            }
        }
        moveTo(end);
    }

    private void moveTo(long time) {
        clock.advance(time - now);
        now = time;
    }
}

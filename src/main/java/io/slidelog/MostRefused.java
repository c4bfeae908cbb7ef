package io.slidelog;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongSupplier;

/**
 * A listener that knows which keys were refused most of late. It takes about a megabyte at the most, however many keys
 * there are and however long they are, and is safe for any number of threads.
 *
 * <pre>{@code
 * MostRefused refused = new MostRefused(Duration.ofMinutes(5));
 * RateLimiter limiter = LocalLimiter.builder().limit(100, Duration.ofMinutes(1)).onRefusal(refused).build();
 * List<MostRefused.Entry> worst = refused.top(10);
 * }</pre>
 *
 * <p>The period is counted in quarters, and the oldest quarter is dropped whole. A refusal therefore counts for at least
 * three quarters of the period, and never for longer than the period.
 *
 * <p>A count is never too high, and is exact while a quarter has fewer than 512 different keys. Beyond that the rarest
 * keys are forgotten, and a count may be too low by about one in 256 of all refusals.
 */
public final class MostRefused implements RefusalListener {
    private static final int QUARTERS = 4;
    private static final int LONGEST_KEY = 200;

    /**
     * A key and how often it was refused.
     *
     * @param key a {@link Long} or a {@link String}, as the limiter's caller passed it. Of a string of more than 200
     *     characters only the start is kept, followed by "..." and the hash code of the whole
     * @param refusals at least 1
     */
    public record Entry(Object key, long refusals) {}

    private record Quarter(long number, FrequentKeys keys) {}

    private final AtomicReferenceArray<Quarter> quarters = new AtomicReferenceArray<>(QUARTERS);
    private final LongSupplier clock;
    private final long startNanos;
    private final long quarterNanos;

    /** Remembers refusals for {@code period}, which is at least a millisecond. */
    public MostRefused(Duration period) {
        this(period, System::nanoTime);
    }

    /** As {@link #MostRefused(Duration)}, with a clock in place of {@link System#nanoTime}. */
    public MostRefused(Duration period, LongSupplier nanos) {
        if (period == null || period.compareTo(Duration.ofMillis(1)) < 0) {
            throw new IllegalArgumentException("period must be at least 1 ms, but was " + period);
        }
        if (nanos == null) {
            throw new IllegalArgumentException("nanos must not be null");
        }
        clock = nanos;
        startNanos = nanos.getAsLong();
        quarterNanos = TimeUnit.NANOSECONDS.convert(period) / QUARTERS;
        for (int i = 0; i < QUARTERS; i++) {
            quarters.set(i, new Quarter(i, new FrequentKeys()));
        }
    }

    @Override
    public void onRefusal(Object key) {
        if (key == null) {
            throw new IllegalArgumentException("key must not be null");
        }
        long number = quarterNow();
        int place = (int) (number % QUARTERS);
        Quarter quarter = quarters.get(place);
        if (quarter.number() < number) {
            // If this fails, another thread has begun the new quarter.
            quarters.compareAndSet(place, quarter, new Quarter(number, new FrequentKeys()));
            quarter = quarters.get(place);
        }
        quarter.keys().add(key instanceof String text && text.length() > LONGEST_KEY ? shortened(text) : key);
    }

    /** Up to {@code count} keys, the most refused first. This looks at every key kept: call it for monitoring. */
    public List<Entry> top(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("count must be zero or more, but was " + count);
        }
        long oldest = quarterNow() - QUARTERS + 1;
        Map<Object, Long> totals = new HashMap<>();
        for (int i = 0; i < QUARTERS; i++) {
            Quarter quarter = quarters.get(i);
            if (quarter.number() >= oldest) {
                quarter.keys().addCountsTo(totals);
            }
        }
        return totals.entrySet().stream()
                .map(total -> new Entry(total.getKey(), total.getValue()))
                .sorted(Comparator.comparingLong(Entry::refusals).reversed())
                .limit(count)
                .toList();
    }

    private long quarterNow() {
        return Math.max(0, clock.getAsLong() - startNanos) / quarterNanos;
    }

    private static String shortened(String key) {
        int end = Character.isHighSurrogate(key.charAt(LONGEST_KEY - 1)) ? LONGEST_KEY - 1 : LONGEST_KEY;
        return key.substring(0, end) + "..." + Integer.toHexString(key.hashCode());
    }
}

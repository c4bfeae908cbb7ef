package io.slidelog.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.slidelog.adaptive.AdaptiveLimiter;
import io.slidelog.adaptive.Outcome;
import io.slidelog.adaptive.Rejection;
import io.slidelog.adaptive.Snapshot;
import io.slidelog.internal.Arguments;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Reports an {@link AdaptiveLimiter} to Micrometer, as meters named {@code slidelog.adaptive.*}. Each reading takes a
 * {@link Snapshot}, so calls through the limiter do no extra work. Every meter has the tag {@code limiter}.
 *
 * <ul>
 *   <li>Gauges: {@code limit}, {@code queued}, {@code draining} (1 during a drain), and the last window's mean {@code
 *       latency} and {@code throughput} in samples per second.
 *   <li>Counters: {@code samples} (completions that the limit could learn from), {@code resets}, {@code
 *       observer.failures} and {@code classifier.failures}.
 *   <li>By {@code partition}: the gauge {@code inflight}, and the counters {@code admitted}, {@code reaped} (abandoned
 *       permits taken back), {@code orphaned} (permits out at a reset), {@code completed} by {@code outcome}, and {@code
 *       rejected} by {@code reason}.
 * </ul>
 */
public final class AdaptiveMetrics implements MeterBinder, AutoCloseable {
    private static final String PREFIX = "slidelog.adaptive.";

    private final Tags tags;
    private final AdaptiveLimiter limiter;
    private final OwnedMeters owned = new OwnedMeters();

    private AdaptiveMetrics(String name, AdaptiveLimiter limiter) {
        this.tags = Tags.of("limiter", Arguments.notNull("name", name));
        this.limiter = Arguments.notNull("limiter", limiter);
    }

    /**
     * A binder for one limiter.
     *
     * @param name the value of each meter's {@code limiter} tag. A registry reports the limiter of that name that was
     *     bound last, so a rebuilt limiter takes over the meters, and their counts start again at zero
     */
    public static AdaptiveMetrics of(String name, AdaptiveLimiter limiter) {
        return new AdaptiveMetrics(name, limiter);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        var meters = new Meters<>(registry, owned, tags, limiter, Function.identity());
        meters.gauge("limit", "Calls allowed in flight", Snapshot::limit);
        meters.gauge("queued", "Calls waiting for a permit", Snapshot::queued);
        meters.gauge("draining", "1 while new calls are refused", now -> now.draining() ? 1 : 0);
        meters.gauge("throughput", "Samples per second in the last window", Snapshot::throughput);
        meters.counter("samples", "Completions that the limit could learn from", Snapshot::samples);
        meters.counter("resets", "Resets", Snapshot::generation);
        meters.counter("observer.failures", "Exceptions from observers", Snapshot::observerFailures);
        meters.counter("classifier.failures", "Failures of classifiers", Snapshot::classifierFailures);
        owned.add(
                registry,
                TimeGauge.builder(PREFIX + "latency", limiter, TimeUnit.NANOSECONDS, source ->
                                (double) source.snapshot().latency().toNanos())
                        .description("Mean latency in the last window")
                        .tags(tags)::register);
        limiter.snapshot().partitions().keySet().forEach(partition -> bindPartition(registry, partition));
    }

    /** Removes the meters from every registry, except those that another binder has taken over. The limiter stays open. */
    @Override
    public void close() {
        owned.removeAll();
    }

    private void bindPartition(MeterRegistry registry, String partition) {
        Meters<Snapshot.Counts> meters = new Meters<>(
                registry,
                owned,
                tags.and("partition", partition),
                limiter,
                now -> Objects.requireNonNull(now.partitions().get(partition)));
        meters.gauge("inflight", "Permits out now", Snapshot.Counts::inFlight);
        meters.counter("admitted", "Permits granted", Snapshot.Counts::admitted);
        meters.counter("reaped", "Abandoned permits taken back", Snapshot.Counts::reaped);
        meters.counter("orphaned", "Permits that were out at a reset", Snapshot.Counts::orphaned);
        for (Outcome outcome : Outcome.values()) {
            meters.tagged("outcome", outcome)
                    .counter("completed", "Calls ended", now -> now.completed().getOrDefault(outcome, 0L));
        }
        for (Rejection reason : Rejection.values()) {
            meters.tagged("reason", reason)
                    .counter("rejected", "Calls refused", now -> now.rejected().getOrDefault(reason, 0L));
        }
    }

    /** Registers meters that read one part of a fresh snapshot. */
    private record Meters<T>(
            MeterRegistry registry, OwnedMeters owned, Tags tags, AdaptiveLimiter limiter, Function<Snapshot, T> part) {
        Meters<T> tagged(String key, Enum<?> value) {
            return new Meters<>(registry, owned, tags.and(key, value.name().toLowerCase(Locale.ROOT)), limiter, part);
        }

        void gauge(String name, String description, ToDoubleFunction<T> value) {
            owned.add(
                    registry,
                    Gauge.builder(PREFIX + name, limiter, reading(value))
                            .description(description)
                            .tags(tags)::register);
        }

        void counter(String name, String description, ToDoubleFunction<T> value) {
            owned.add(
                    registry,
                    FunctionCounter.builder(PREFIX + name, limiter, reading(value))
                            .description(description)
                            .tags(tags)::register);
        }

        private ToDoubleFunction<AdaptiveLimiter> reading(ToDoubleFunction<T> value) {
            // Copied, so that the function does not hold this record and with it the limiter, which Micrometer lets go.
            Function<Snapshot, T> select = part;
            return source -> value.applyAsDouble(select.apply(source.snapshot()));
        }
    }
}

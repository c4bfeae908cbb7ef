package io.slidelog.bench.contender;

import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A library's unkeyed limiter for each key, in a {@link ConcurrentHashMap}. */
class PerKey<T> implements Subject {
    final ConcurrentHashMap<Long, T> limiters = new ConcurrentHashMap<>();
    private final Function<Long, T> create;
    private final Predicate<T> take;

    private PerKey(Supplier<T> create, Predicate<T> take) {
        this.create = key -> create.get();
        this.take = take;
    }

    /** Only where keys expire does a peer pay for being swept. */
    static <T> Subject of(Setup setup, Supplier<T> create, Predicate<T> take) {
        return setup.evicting()
                ? new Swept<>(create, take, setup.limit().window().toNanos())
                : new PerKey<>(create, take);
    }

    @Override
    public final boolean tryAcquire(long key) {
        Long boxed = key;
        // get never locks, while computeIfAbsent may lock even for a key that is there.
        T limiter = limiters.get(boxed);
        return take.test(limiter != null ? limiter : limiters.computeIfAbsent(boxed, create));
    }

    /** Once a window, drops the keys unused since the sweep before. A mark spares each call a second clock read. */
    private static final class Swept<T> extends PerKey<Marked<T>> {
        private final long windowNanos;
        private final AtomicLong due;

        Swept(Supplier<T> create, Predicate<T> take, long windowNanos) {
            super(() -> new Marked<>(create.get()), marked -> take.test(marked.use()));
            this.windowNanos = windowNanos;
            due = new AtomicLong(System.nanoTime() + windowNanos);
        }

        @Override
        public void sweepIfDue() {
            long seen = due.get();
            long now = System.nanoTime();
            // The far date keeps other threads from sweeping meanwhile.
            if (now - seen >= 0 && due.compareAndSet(seen, now + Long.MAX_VALUE / 2)) {
                evictExpired();
                due.set(System.nanoTime() + windowNanos);
            }
        }

        @Override
        public void evictExpired() {
            limiters.values().removeIf(Marked::wasIdle);
        }
    }

    private static final class Marked<T> {
        private final T limiter;
        private boolean used = true;

        Marked(T limiter) {
            this.limiter = limiter;
        }

        T use() {
            used = true;
            return limiter;
        }

        boolean wasIdle() {
            boolean idle = !used;
            used = false;
            return idle;
        }
    }
}

package io.slidelog;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** A nanosecond clock that moves only when told to. */
public final class FakeClock implements LongSupplier {
    private final AtomicLong nanos;

    public FakeClock() {
        this(0);
    }

    public FakeClock(long startNanos) {
        nanos = new AtomicLong(startNanos);
    }

    @Override
    public long getAsLong() {
        return nanos.get();
    }

    public void set(long nanos) {
        this.nanos.set(nanos);
    }

    public void advance(long nanos) {
        this.nanos.addAndGet(nanos);
    }

    public void advance(Duration duration) {
        advance(duration.toNanos());
    }
}

package io.slidelog.local;

import io.slidelog.Decision;
import io.slidelog.FakeClock;
import io.slidelog.Limit;
import io.slidelog.Reference;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;

/** What Lincheck may call, on a limiter and on the model. Moving the clock is an operation like any other. */
@Param(name = "key", gen = IntGen.class, conf = "0:3")
@Param(name = "permits", gen = IntGen.class, conf = "1:3")
@Param(name = "seconds", gen = IntGen.class, conf = "4:6")
public class Operations {
    /** Lincheck builds these classes with no arguments, so what is under test is set here. */
    record Subject(Design design, List<Limit> limits, long maxKeys) {}

    static volatile Subject subject;

    /** One for each interleaving that Lincheck has tried. */
    static final AtomicInteger INSTANCES = new AtomicInteger();

    /** Four keys in one segment with one home slot: the second makes it grow, and the third makes it split. */
    private static final long[] KEYS = Tiny.collidingKeys(4, 1);

    // Not a lambda: Lincheck cannot see into one, and would never switch threads at the clock.
    private final FakeClock clock = new FakeClock(Long.MAX_VALUE - TimeUnit.SECONDS.toNanos(7));
    private final LocalLimiter limiter =
            Tiny.limiter(subject.design(), subject.limits(), subject.maxKeys(), WhenFull.ALLOW, clock);

    public Operations() {
        INSTANCES.incrementAndGet();
    }

    @Operation
    public boolean take(@Param(name = "key") int key) {
        return limiter.tryAcquire(KEYS[key]);
    }

    @Operation
    public boolean batch(@Param(name = "key") int key) {
        return limiter.tryAcquireAll(new long[] {KEYS[key]}, new boolean[1]) == 1;
    }

    @Operation
    public Decision decide(@Param(name = "key") int key, @Param(name = "permits") int permits) {
        return limiter.decide(KEYS[key], permits);
    }

    @Operation
    public Decision peek(@Param(name = "key") int key) {
        return limiter.peek(KEYS[key]);
    }

    @Operation
    public void reset(@Param(name = "key") int key) {
        limiter.reset(KEYS[key]);
    }

    @Operation
    public void evict() {
        limiter.evictExpired();
    }

    @Operation
    public void tick(@Param(name = "seconds") int seconds) {
        clock.advance(seconds * 1_000_000_000L);
    }

    /** The control for obstruction-freedom: right answers, behind a lock. */
    public static final class Locked extends Operations {
        @Override
        public synchronized boolean take(int key) {
            return super.take(key);
        }
    }

    /** The same operations on the reference model, which never evicts. */
    public static final class Model {
        private final Reference model = Designs.model(subject.design(), subject.limits(), 0, 0);
        private long now;

        public boolean take(int key) {
            return decide(key, 1).allowed();
        }

        public boolean batch(int key) {
            return take(key);
        }

        public Decision decide(int key, int permits) {
            return model.decide(key, permits, now);
        }

        public Decision peek(int key) {
            return decide(key, 0);
        }

        public void reset(int key) {
            model.reset(key);
        }

        public void evict() {}

        public void tick(int seconds) {
            now += seconds * 1_000_000_000L;
        }
    }
}

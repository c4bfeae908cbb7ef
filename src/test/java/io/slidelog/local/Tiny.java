package io.slidelog.local;

import io.slidelog.Limit;
import io.slidelog.Reference;
import io.slidelog.ReferenceFixedWindow;
import io.slidelog.ReferenceLog;
import io.slidelog.ReferenceTokenBucket;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/** Limiters so small that a few calls grow, split, merge and evict: segments of 2 to 4 slots, and rings of 2 cells. */
final class Tiny {
    static final Tuning TUNING = new Tuning(42, 2, 4, 1, 2, 0);
    static final List<Design> LOCK_FREE_DESIGNS = List.of(Design.LOCK_FREE, Design.TOKEN_BUCKET, Design.FIXED_WINDOW);

    private Tiny() {}

    static LocalLimiter limiter(Design design, List<Limit> limits, LongSupplier clock) {
        return limiter(design, limits, Settings.UNBOUNDED, WhenFull.ALLOW, clock);
    }

    static LocalLimiter limiter(
            Design design, List<Limit> limits, long maxKeys, WhenFull whenFull, LongSupplier clock) {
        Settings settings = new Settings(limits, 0, maxKeys, whenFull, clock, 0);
        return LOCK_FREE_DESIGNS.contains(design)
                ? new LockFreeLimiter(settings, design, TUNING)
                : design.create(settings);
    }

    static Reference reference(Design design, List<Limit> limits) {
        return switch (design) {
            case TOKEN_BUCKET -> new ReferenceTokenBucket(limits);
            case FIXED_WINDOW -> new ReferenceFixedWindow(limits);
            default -> new ReferenceLog(limits);
        };
    }

    /** Keys that share a home slot, and the first {@code sharedBits} of their segment's prefix. */
    static long[] collidingKeys(int count, int sharedBits) {
        return LongStream.iterate(0, key -> key + 1)
                .filter(key -> {
                    long hash = Table.hash(key, TUNING.seed());
                    return hash >>> (Long.SIZE - sharedBits) == 0 && (hash & 3) == 0;
                })
                .limit(count)
                .toArray();
    }
}

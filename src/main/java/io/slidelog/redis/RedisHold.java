package io.slidelog.redis;

import io.slidelog.Decision;
import io.slidelog.Hold;
import io.slidelog.internal.Arguments;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;

/** A hold that runs its correction at most once. The router never sends a script twice, so Redis applies it at most once. */
final class RedisHold implements Hold {
    private final Decision decision;
    private final IntConsumer correction;
    private final AtomicBoolean settled = new AtomicBoolean();

    RedisHold(Decision decision, IntConsumer correction) {
        this.decision = decision;
        this.correction = correction;
    }

    /** For a decision that charged nothing, or that cannot be corrected. */
    RedisHold(Decision decision) {
        this(decision, permits -> {});
    }

    @Override
    public Decision decision() {
        return decision;
    }

    @Override
    public boolean settle(int permits) {
        Arguments.inRange("permits", permits, 0, Integer.MAX_VALUE);
        if (!decision.allowed() || !settled.compareAndSet(false, true)) {
            return false;
        }
        correction.accept(permits);
        return true;
    }
}

package io.slidelog.internal.rule;

import io.slidelog.Decision;

/**
 * One algorithm's reading of a key's state, a window at a time.
 *
 * <p>The state comes in two parts, an object and a number, so that a caller who keeps some or all of it in one word
 * need not allocate to ask. Their meaning is the subclass's own.
 *
 * @param <S> the state's object
 */
public abstract class Gauge<S> {
    /** The yes of an operation that wants no details. */
    public static final Decision YES = Decision.allow(0, null);

    /** The no of an operation that wants no details, and the whole answer of a plan that allows nothing. */
    public static final Decision NO = Decision.never(0, null);

    /** The permits that one window has left at {@code now}; less than zero if the key is in debt. */
    protected abstract long left(S state, long word, LimitSet limits, int window, long now);

    /** The nanoseconds until one window has {@code wanted} permits, which it can hold; zero if it has them now. */
    protected abstract long waitNanos(S state, long word, LimitSet limits, int window, long now, int wanted);

    /**
     * Answers a request from a state that has not been charged for it. Allocates nothing but the answer.
     *
     * @param lagNanos how far the caller's clock is behind {@code now}, which a wait must include
     */
    public final Decision judge(
            S state, long word, LimitSet limits, long now, long lagNanos, Operation operation, int permits) {
        if (!operation.wantsDetails()) {
            return operation == Operation.OVERRUN || longestWait(state, word, limits, now, permits) == 0 ? YES : NO;
        }
        long fewest = Long.MAX_VALUE;
        int tightest = 0;
        for (int window = 0; window < limits.count(); window++) {
            long left = Math.max(0, left(state, word, limits, window, now));
            if (left < fewest) {
                fewest = left;
                tightest = window;
            }
        }
        if (permits <= fewest) {
            return limits.allow(tightest, fewest, operation, permits);
        }
        return permits > limits.mostPermits
                ? Decision.never(fewest, limits.limit(tightest))
                : limits.refuse(tightest, fewest, longestWait(state, word, limits, now, permits), lagNanos);
    }

    private long longestWait(S state, long word, LimitSet limits, long now, int wanted) {
        long longest = waitNanos(state, word, limits, 0, now, wanted);
        for (int window = 1; window < limits.count(); window++) {
            longest = Math.max(longest, waitNanos(state, word, limits, window, now, wanted));
        }
        return longest;
    }
}

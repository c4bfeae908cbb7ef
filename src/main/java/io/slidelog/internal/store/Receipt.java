package io.slidelog.internal.store;

import io.slidelog.Decision;
import io.slidelog.Hold;
import io.slidelog.internal.Arguments;
import io.slidelog.internal.rule.Gauge;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A hold on a local limiter. Charges made at the same time are interchangeable, so the time says which charge it is for.
 * What it must also know is whether the key has been reset since. For that, a key's state has an <em>identity</em>: an
 * object that stays the same until the key is reset or evicted.
 */
public final class Receipt implements Hold {
    private static final AtomicReferenceFieldUpdater<Receipt, ResetTrail.Mark> UNSETTLED =
            AtomicReferenceFieldUpdater.newUpdater(Receipt.class, ResetTrail.Mark.class, "unsettled");

    private final KeyStore store;
    private final long key;
    private final int held;
    private Decision decision = Gauge.NO;
    private @Nullable Object identity;
    private long chargedAt;
    private long keptUntil;

    /** Where the trail of resets stood when the hold was taken. Null once it is settled, or if it was refused. */
    @SuppressWarnings("UnusedVariable") // It is read through UNSETTLED.
    private volatile ResetTrail.@Nullable Mark unsettled;

    /** The same while an overrun is being charged, for the one thread that settles. */
    private ResetTrail.@Nullable Mark settling;

    Receipt(KeyStore store, long key, int held, ResetTrail.Mark mark) {
        this.store = store;
        this.key = key;
        this.held = held;
        settling = mark;
    }

    /**
     * Notes the charge that the store has made.
     *
     * @param keptUntil a time before which the key cannot be evicted
     */
    public void charged(Object identity, long chargedAt, long keptUntil) {
        this.identity = identity;
        this.chargedAt = chargedAt;
        this.keptUntil = keptUntil;
    }

    /** The volatile write here publishes the receipt's other fields to whoever settles it. */
    Hold answered(Decision answer) {
        ResetTrail.Mark mark = settling;
        settling = null;
        decision = answer;
        unsettled = answer.allowed() ? mark : null;
        return this;
    }

    /** When the charge was made. */
    public long chargedAt() {
        return chargedAt;
    }

    /** Whether the charge went to the state that has this identity. */
    public boolean belongsTo(@Nullable Object stateIdentity) {
        return identity != null && identity == stateIdentity;
    }

    /**
     * Whether the key has been reset since the hold, given the identity that its state has at {@code now}. Another
     * identity proves it as long as the key cannot have been evicted. After that, only the trail can tell.
     */
    public boolean wasReset(@Nullable Object stateIdentity, long now) {
        if (belongsTo(stateIdentity)) {
            return false;
        }
        return (identity != null && keptUntil - now > 0) || (settling != null && settling.isBeforeResetOf(key));
    }

    @Override
    public Decision decision() {
        return decision;
    }

    @Override
    public boolean settle(int permits) {
        Arguments.inRange("permits", permits, 0, Integer.MAX_VALUE);
        ResetTrail.Mark mark = UNSETTLED.getAndSet(this, null);
        if (mark == null) {
            return false;
        }
        settling = mark;
        store.settle(key, this, permits - held);
        settling = null;
        return true;
    }

    @Override
    public String toString() {
        return "hold of " + held + ": " + decision;
    }
}

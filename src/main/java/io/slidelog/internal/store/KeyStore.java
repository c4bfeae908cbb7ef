package io.slidelog.internal.store;

import io.slidelog.Decision;
import io.slidelog.Hold;
import io.slidelog.Limit;
import io.slidelog.internal.rule.Gauge;
import io.slidelog.internal.rule.Operation;
import java.security.SecureRandom;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One design's way to keep its keys and decide on them. Its callers have checked the arguments. */
public abstract class KeyStore {
    /** Seeds that clients cannot guess, so that they cannot choose keys that collide. */
    public static final SecureRandom SECRETS = new SecureRandom();

    /** The limits. */
    public final Plans plans;

    /** The bound on the keys. */
    public final Capacity capacity;

    /** The callers who sleep in {@code acquire}. */
    public final WaitingLines waiting = new WaitingLines();

    private final ResetTrail resets = new ResetTrail();

    /** Starts with no keys. */
    protected KeyStore(StoreSettings settings) {
        plans = new Plans(settings);
        capacity = new Capacity(settings);
    }

    /** Decides under a plan that has limits. The receipt is there if the operation {@link Operation#hasReceipt has one}. */
    protected abstract Decision decide(long key, int plan, Operation operation, int permits, @Nullable Receipt receipt);

    /** Takes {@code permits} off the charge that a receipt is for, if the key still has that charge. */
    protected abstract void refund(long key, Receipt receipt, int permits);

    /** Forgets what the key has spent. */
    protected abstract void forget(long key);

    /** The time at which a new key would be charged. */
    protected abstract long now();

    /** The keys held now, expired or not. */
    public abstract long trackedKeys();

    /** Evicts every expired key. */
    public abstract void evictExpired();

    /** Answers an operation that has no receipt. */
    public final Decision ask(long key, int plan, Operation operation, int permits) {
        return allowsNothing(plan) ? Gauge.NO : decide(key, plan, operation, permits, null);
    }

    /** A plan that has limits can never lose them, so this need not be checked again. */
    private boolean allowsNothing(int plan) {
        return plans.get(plan).mostPermits == 0;
    }

    /** Takes one permit for each key, as if one by one, and returns how many were allowed. */
    public int tryAcquireAll(long[] keys, int plan, boolean[] allowed) {
        int count = 0;
        for (int i = 0; i < keys.length; i++) {
            allowed[i] = ask(keys[i], plan, Operation.TRY, 1).allowed();
            count += allowed[i] ? 1 : 0;
        }
        return count;
    }

    /** Decides, and returns the receipt. */
    public final Hold hold(long key, int plan, int permits) {
        Receipt receipt = new Receipt(this, key, permits, resets.mark());
        return receipt.answered(allowsNothing(plan) ? Gauge.NO : decide(key, plan, Operation.HOLD, permits, receipt));
    }

    final void settle(long key, Receipt receipt, int change) {
        if (change > 0) {
            plans.expectOverruns();
            decide(key, Plans.DEFAULT, Operation.OVERRUN, change, receipt);
        } else if (change < 0) {
            refund(key, receipt, -change);
            waiting.wake(key);
        }
    }

    /** Forgets what the key has spent, and voids its holds. */
    public final void reset(long key) {
        resets.add(key);
        forget(key);
        waiting.wake(key);
    }

    /** Replaces a plan's limits by at least one. */
    public void changeLimits(int plan, List<Limit> limits) {
        plans.change(plan, limits, this::now);
        waiting.wakeAll();
    }
}

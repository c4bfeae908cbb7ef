package io.slidelog.local;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.slidelog.Decision;
import io.slidelog.Limit;
import io.slidelog.internal.Arguments;
import io.slidelog.internal.Sweeper;
import java.security.SecureRandom;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What every design shares: argument checks, String keys, batches and the optional sweeper. */
abstract class AbstractLimiter implements LocalLimiter {
    /** Seeds that clients cannot guess, so that they cannot choose keys that collide. */
    static final SecureRandom SECRETS = new SecureRandom();

    /** The permits of a {@link #peek}: judged as one, charged as none. */
    static final int PEEK = 0;

    final Capacity capacity;
    private final Settings settings;
    private final Hasher64 fingerprints = Hashing.polymurHash2_0(SECRETS.nextLong(), SECRETS.nextLong());
    private volatile @Nullable Sweeper sweeper;

    AbstractLimiter(Settings settings) {
        this.settings = settings;
        capacity = new Capacity(settings);
    }

    /** Decides on {@code permits}, which are at least one or {@link #PEEK}. */
    abstract Decision judge(long key, int permits);

    /** Decides a batch whose arrays have been checked. */
    int admitAll(long[] keys, boolean[] allowed) {
        int count = 0;
        for (int i = 0; i < keys.length; i++) {
            allowed[i] = tryAcquire(keys[i]);
            count += allowed[i] ? 1 : 0;
        }
        return count;
    }

    /** Starts the sweeper if there is to be one. Apart from the constructor, so that it sees a finished limiter. */
    final LocalLimiter start() {
        if (settings.sweepNanos() > 0) {
            sweeper = new Sweeper(settings.sweepNanos(), this::evictExpired);
        }
        return this;
    }

    @Override
    public final Decision decide(long key, int permits) {
        return judge(key, Arguments.permits(permits));
    }

    @Override
    public final Decision peek(long key) {
        return judge(key, PEEK);
    }

    @Override
    public final int tryAcquireAll(long[] keys, boolean[] allowed) {
        int needed = Arguments.notNull("keys", keys).length;
        Arguments.inRange("allowed.length", Arguments.notNull("allowed", allowed).length, needed, Integer.MAX_VALUE);
        return admitAll(keys, allowed);
    }

    @Override
    public final boolean tryAcquire(String key) {
        return tryAcquire(fingerprint(key));
    }

    @Override
    public final Decision decide(String key, int permits) {
        return decide(fingerprint(key), permits);
    }

    @Override
    public final Decision peek(String key) {
        return peek(fingerprint(key));
    }

    @Override
    public final void reset(String key) {
        reset(fingerprint(key));
    }

    private long fingerprint(String key) {
        return fingerprints.hashCharsToLong(Arguments.notNull("key", key));
    }

    @Override
    public final long overflowCount() {
        return capacity.overflowCount();
    }

    @Override
    public final List<Limit> limits() {
        return settings.limits();
    }

    @Override
    public final void close() {
        Sweeper running = sweeper;
        if (running != null) {
            running.close();
        }
    }
}

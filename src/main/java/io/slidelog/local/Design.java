package io.slidelog.local;

import java.util.Locale;
import java.util.function.Function;

/** How a {@link LocalLimiter} keeps its state, and so what it promises. */
public enum Design {
    /** One map under one lock. */
    GLOBAL_LOCK(Promise.EXACT, "HashMap of logs under one ReentrantReadWriteLock", GlobalLockLimiter::new),
    /** Loses updates under threads, and is here to show it. Never use it in a service. */
    SKIP_LIST_RACY(Promise.NONE, "ConcurrentSkipListMap of logs: copy, change, put back", SkipListRacyLimiter::new),
    /** A skip list with a lock per key. */
    SKIP_LIST_LOCKED(
            Promise.EXACT, "ConcurrentSkipListMap of logs, a read-write lock per key", SkipListLockedLimiter::new),
    /** A skip list with a concurrent queue per key. */
    MPMC_QUEUE(
            Promise.NEVER_OVER,
            "ConcurrentSkipListMap, a JCTools MpmcArrayQueue per key, no lock",
            MpmcQueueLimiter::new),
    /** A hash map with a lock per key. */
    HASH_LOCKED(Promise.EXACT, "ConcurrentHashMap of logs, a lock per key", HashLockedLimiter::new),
    /** The default: an exact log in a flat table, with no lock or wait anywhere. */
    LOCK_FREE(
            Promise.EXACT,
            "Flat lock-free table: the first request in the slot, later ones in a ring",
            LockFreeLimiter::slidingLog),
    /** A rate and a burst per key. */
    TOKEN_BUCKET(
            Promise.RATE_AND_BURST,
            "Flat lock-free table, one word per key: when the bucket is full again",
            LockFreeLimiter::tokenBucket),
    /** A counter per key, opened by its first request. */
    FIXED_WINDOW(
            Promise.COUNT_PER_WINDOW,
            "Flat lock-free table, one word per key: the window's end and count",
            LockFreeLimiter::fixedWindow);

    /** What a design guarantees under any number of threads. */
    public enum Promise {
        /** A request is allowed if and only if the permits allowed in the window that ends now leave room for it. */
        EXACT,
        /** Never over the limit in any window, but may refuse early in a race. */
        NEVER_OVER,
        /** Its rate and burst: up to a burst more than the limit can pass in one window. */
        RATE_AND_BURST,
        /** Its count per fixed window: nearly twice the limit can pass across an edge. */
        COUNT_PER_WINDOW,
        /** Nothing. */
        NONE
    }

    private final Promise promise;
    private final String structure;

    @SuppressWarnings("ImmutableEnumChecker") // A constructor or a static method.
    private final Function<Settings, AbstractLimiter> factory;

    Design(Promise promise, String structure, Function<Settings, AbstractLimiter> factory) {
        this.promise = promise;
        this.structure = structure;
        this.factory = factory;
    }

    /** The name on the command line and in reports, such as {@code lock-free}. */
    public String id() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** What this design guarantees. */
    public Promise promise() {
        return promise;
    }

    /** The data structure, in one line. */
    public String structure() {
        return structure;
    }

    LocalLimiter create(Settings settings) {
        return factory.apply(settings).start();
    }
}

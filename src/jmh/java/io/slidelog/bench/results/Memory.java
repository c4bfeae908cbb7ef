package io.slidelog.bench.results;

import java.io.Serializable;

/**
 * What a contender keeps alive on the heap, at the run's limit.
 *
 * @param emptyBytes a limiter that has seen no key
 * @param idleKeys how many keys {@code idleBytesPerKey} was measured at
 * @param idleBytesPerKey for keys that made one request
 * @param fullBytesPerKey for keys that made as many requests as the limit
 * @param bytesPerLoggedRequest {@code fullBytesPerKey} over the limit
 * @param warmBytesPerCall allocated, not retained, by a call on a key that is in steady use
 */
public record Memory(
        String contender,
        long emptyBytes,
        int idleKeys,
        double idleBytesPerKey,
        double fullBytesPerKey,
        double bytesPerLoggedRequest,
        double warmBytesPerCall)
        implements Serializable {}

package io.slidelog.local;

/**
 * The sizes of the lock-free table. None changes an answer; the proofs shrink them so that growth and eviction happen
 * inside a race of a few calls.
 *
 * @param seed the secret that keys are mixed with
 * @param minSlots the smallest segment, a power of two
 * @param maxSlots the size past which a segment splits, a power of two; it bounds every pause
 * @param maxProbe how far from its home a new key may land before its segment is rebuilt
 * @param firstRing the cells in a key's first ring, at least two
 * @param backoffSpins how long a writer spins after losing its first race
 */
record Tuning(long seed, int minSlots, int maxSlots, int maxProbe, int firstRing, int backoffSpins) {
    static Tuning standard() {
        return new Tuning(AbstractLimiter.SECRETS.nextLong(), 16, 4096, 32, 4, 32);
    }
}

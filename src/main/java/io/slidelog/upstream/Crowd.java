package io.slidelog.upstream;

/**
 * How many processes seem to spend one scope's quota. Not thread-safe.
 *
 * <p>Every process hears the same count, and if each took all that is left, most of their requests would be refused. So
 * in a crowd of n, each keeps at most half an n-th of what is left in flight, and stops once fewer than n are left: those last
 * places belong to the requests that the others have on their way.
 *
 * <p>Nobody tells us n. One surprising count may be a single job that has ended, so it takes three to make a crowd, which
 * we then take to be four. It grows with each refusal, shrinks slowly without one, and is gone when nobody else has been
 * seen for a few windows and replies.
 *
 * <p>Processes often start together, before any can have heard of the others. So a queue that has waited for the first
 * count does not go all at once. During this <em>opening</em> we keep as little in flight as in a crowd, and one surprise
 * is enough to make one.
 */
final class Crowd {
    private static final int USUAL_SIZE = 4;
    private static final int LARGEST_SIZE = 64;
    private static final int SIGNS_NEEDED = 3;
    private static final int WINDOWS_REMEMBERED = 3;
    private static final int REPLIES_REMEMBERED = 12;
    private static final int WINDOWS_TO_SHRINK = 16;

    private static final int MOST_WINDOWS_SAT_OUT = 8;
    private static final long LONGEST_SIT_OUT_NANOS = 60_000_000_000L;

    /** The opening ends after so many replies, or so many round trips if they do not come. */
    private static final int OPENING_LENGTH = 16;

    /** The longest window that the scope is known to have, and at least a second. */
    private long windowNanos = 1_000_000_000;

    private int signs;
    private long lastWitness;
    private long lastSeen;
    private long repliesSinceSeen;
    private int refusalsInARow;
    private long grownTo;
    private long grownAt;
    private long openingUntil;
    private int openingReplies;

    int size(long now) {
        if (signs < SIGNS_NEEDED || gone(now)) {
            return 1;
        }
        return (int) Math.max(USUAL_SIZE, grownTo - (now - grownAt) / (WINDOWS_TO_SHRINK * windowNanos));
    }

    /** By how much to divide what is left, to get what we may have in flight. */
    int sharesInFlight(long now) {
        int size = Math.max(size(now), now < openingUntil ? USUAL_SIZE : 1);
        return size == 1 ? 1 : 2 * size;
    }

    void open(long roundTripNanos, long now) {
        openingUntil = now + OPENING_LENGTH * roundTripNanos;
        openingReplies = 0;
    }

    long openingUntil() {
        return openingUntil;
    }

    void countReply() {
        repliesSinceSeen++;
        refusalsInARow = 0;
        if (openingUntil > 0 && ++openingReplies > OPENING_LENGTH) {
            openingUntil = 0;
        }
    }

    void lastsAtLeast(long nanos) {
        windowNanos = Math.max(windowNanos, nanos);
    }

    /** The reply to that permit showed spending that was not ours. */
    void notice(long serial, long now) {
        if (serial != lastWitness) {
            signs = now < openingUntil ? SIGNS_NEEDED : gone(now) ? 1 : Math.min(SIGNS_NEEDED, signs + 1);
            lastWitness = serial;
            lastSeen = now;
            repliesSinceSeen = 0;
        }
    }

    /** A reply showed spending that may not be ours. That keeps a crowd, but makes none. */
    void suspect(long now) {
        if (size(now) > 1) {
            lastSeen = now;
            repliesSinceSeen = 0;
        }
    }

    /** We were refused although we left room for the crowd, so it is larger than we thought. */
    void grow(long now) {
        if (size(now) > 1) {
            grownTo = Math.min(LARGEST_SIZE, size(now) * 3L / 2);
            grownAt = now;
        }
    }

    /**
     * Notes that the quota was spent when we came back after a pause, and returns how much longer to stay away. A process
     * that takes all of each window before we arrive never learns of us, so asking each time only adds refusals.
     */
    long sitOutNanos() {
        refusalsInARow = Math.min(MOST_WINDOWS_SAT_OUT, refusalsInARow + 1);
        return refusalsInARow < SIGNS_NEEDED ? 0 : Math.min(LONGEST_SIT_OUT_NANOS, refusalsInARow * windowNanos);
    }

    private boolean gone(long now) {
        return repliesSinceSeen > REPLIES_REMEMBERED && now - lastSeen > WINDOWS_REMEMBERED * windowNanos;
    }
}

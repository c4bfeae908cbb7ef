package io.slidelog.local;

/** How one try at a lock-free decision ended. Plain constants, since the hot path compares them. */
final class Outcome {
    static final int REFUSED = 0;
    static final int ALLOWED = 1;

    /** The try moved the structure on, or found that another thread had. */
    static final int AGAIN = 2;

    /** Another thread changed this key's state first. */
    static final int COLLIDED = 3;

    private Outcome() {}

    static int of(boolean allowed) {
        return allowed ? ALLOWED : REFUSED;
    }
}

package io.slidelog.local;

/** What becomes of a new key while {@code maxKeys} live keys are tracked. A tracked key is never dropped for it. */
public enum WhenFull {
    /** It passes, untracked and so unlimited. */
    ALLOW,
    /** It is refused, and told to retry when a tracked key may have expired. */
    REFUSE
}

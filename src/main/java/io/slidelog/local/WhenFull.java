package io.slidelog.local;

/** What becomes of a new key while {@code maxKeys} live keys are tracked. A tracked key is never dropped for it. */
public enum WhenFull {
    /** It passes, untracked and so unlimited. */
    ALLOW,
    /** It is refused, and told to retry when a tracked key may have expired. */
    REFUSE,
    /**
     * It is judged by one of 1,024 spare quotas, which a secret hash chooses and other such keys share. So while the table
     * is full it may be refused early, but is never over its limit. When it later finds a place it starts with nothing
     * spent, so the one window that holds that moment can see up to twice its limit.
     *
     * <p>Under {@link Design#LOCK_FREE} it also bounds the logs. Once those of all such limiters fill a quarter of the
     * heap, a log joins its neighbouring charges instead of growing. The limit still holds, but a permit may return up to
     * a quarter of its window late, and a hold whose charge has been joined to a later one gets no refund.
     */
    SHARE
}

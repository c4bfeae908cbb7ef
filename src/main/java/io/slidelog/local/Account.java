package io.slidelog.local;

/** One key's state as an immutable value: the general form of what a word or a ring holds compactly. */
interface Account {
    /** Tells the verdict what each window has left at {@code now}, which is no earlier than the last charge. */
    void judge(long now, Verdict verdict);

    /** The state after taking permits that {@link #judge} found to be there. */
    Account charge(long now, int permits);

    /** When a charged account becomes the same as a new one. */
    long expiry();
}

package io.slidelog.internal.rule;

/** What a caller asks about some permits of one key. */
public enum Operation {
    /** Take them if they are there, and answer only yes or no. */
    TRY,
    /** Take them if they are there, and say what is left or how long to wait. */
    DECIDE,
    /** Answer as {@link #DECIDE} would, and take nothing. */
    PEEK,
    /** As {@link #DECIDE}, and fill in a receipt. */
    HOLD,
    /** Take them whether or not they are there: a request has cost more than was held for it. */
    OVERRUN;

    /** Whether an allowed request takes its permits. */
    public boolean charges() {
        return this != PEEK;
    }

    /** Whether the caller reads more of the answer than yes or no. */
    public boolean wantsDetails() {
        return this != TRY && this != OVERRUN;
    }

    /** Whether the call comes with a receipt. */
    public boolean hasReceipt() {
        return this == HOLD || this == OVERRUN;
    }
}

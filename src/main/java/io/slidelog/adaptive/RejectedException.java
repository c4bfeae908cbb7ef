package io.slidelog.adaptive;

/** A call got no permit and was not made. Has no stack trace, since it is thrown most when time is shortest. */
public final class RejectedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Rejection reason;

    RejectedException(Rejection reason) {
        super("the adaptive limiter rejected the call: " + reason, null, true, false);
        this.reason = reason;
    }

    /** Why there was no permit. */
    public Rejection reason() {
        return reason;
    }
}

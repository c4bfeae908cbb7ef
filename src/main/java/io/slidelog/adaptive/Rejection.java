package io.slidelog.adaptive;

/** Why a call got no permit. No rejection is a sample. */
public enum Rejection {
    /** The limit was reached, and the call could not wait. */
    LIMIT,
    /** The limit was reached, and the queue was full. */
    QUEUE_FULL,
    /** The call waited as long as the queue allows. */
    QUEUE_TIMEOUT,
    /** The limiter is draining. */
    DRAINING,
    /** The limiter was reset while the call waited. */
    RESET
}

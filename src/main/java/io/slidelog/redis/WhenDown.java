package io.slidelog.redis;

/** What becomes of a request that Redis does not decide in time. */
public enum WhenDown {
    /** The default: it is answered as if its key had spent nothing. */
    ALLOW,
    /** It is refused, and told to retry when Redis will next have been tried. */
    REFUSE
}

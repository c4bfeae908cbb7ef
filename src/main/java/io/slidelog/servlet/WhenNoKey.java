package io.slidelog.servlet;

/** What becomes of a request whose key is missing or blank. */
public enum WhenNoKey {
    /** It passes, uncharged and so unlimited. */
    ALLOW,
    /** It gets 403 rather than 429, since no wait can help. */
    REFUSE,
    /** It is charged to the client's address, and refused if there is none. */
    USE_ADDRESS
}

package io.slidelog.servlet;

/**
 * The header in which trusted proxies record whom they serve. Only the chosen one is read: a proxy passes the other on
 * just as the client wrote it.
 */
public enum ForwardingHeader {
    /** {@code X-Forwarded-For: 203.0.113.7, 10.0.0.2}. */
    X_FORWARDED_FOR,
    /** {@code Forwarded: for=203.0.113.7;proto=https, for="[2001:db8::1]:80"}, of RFC 7239. */
    FORWARDED
}

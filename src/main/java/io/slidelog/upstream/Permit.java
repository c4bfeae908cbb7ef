package io.slidelog.upstream;

import io.slidelog.internal.Arguments;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Leave to send one request, at once. Report its reply, or close the permit if none came. Only the first of those calls
 * counts, and any thread may make it.
 */
public final class Permit implements AutoCloseable {
    final Scope host;
    final Scope method;

    /** Rises with each permit of one limiter. */
    final long serial;

    final long issuedAt;

    /** Guarded by the dispatcher's lock. */
    boolean finished;

    private final Dispatcher dispatcher;

    Permit(Dispatcher dispatcher, Scope host, Scope method, long serial, long issuedAt) {
        this.dispatcher = dispatcher;
        this.host = host;
        this.method = method;
        this.serial = serial;
        this.issuedAt = issuedAt;
    }

    /**
     * Reports the reply, best as soon as its headers are there. A report after the permit's time-out still teaches the
     * limits, and is not charged again.
     *
     * @param status the HTTP status, from 100 to 999
     * @param headers the reply's headers, with names in any case; malformed ones are ignored
     */
    public void report(int status, Map<String, List<String>> headers) {
        Arguments.inRange("status", status, 100, 999);
        dispatcher.report(this, Reply.read(status, Arguments.notNull("headers", headers), Instant.now()));
    }

    /** Says that no reply will be reported. The request stays charged, since the server may have seen it. */
    @Override
    public void close() {
        dispatcher.finish(this, true);
    }
}

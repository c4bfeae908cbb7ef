package io.slidelog.bench.accesslog;

/** Why a line is skipped. It has no stack trace, since a log may hold millions of such lines. */
final class UnreadableLine extends Exception {
    private static final long serialVersionUID = 1;

    UnreadableLine(String reason) {
        super(reason, null, false, false);
    }
}

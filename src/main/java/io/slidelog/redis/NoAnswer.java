package io.slidelog.redis;

import io.lettuce.core.RedisCommandExecutionException;
import java.util.Objects;
import java.util.concurrent.TimeoutException;

/** Redis gave no result. Has no stack trace, since an outage throws one per request. */
final class NoAnswer extends Exception {
    private static final long serialVersionUID = 1;

    private final String errorReply;

    NoAnswer(String server, Throwable failure) {
        super(server + ": " + describe(root(failure)), null, false, false);
        errorReply = root(failure) instanceof RedisCommandExecutionException reply ? describe(reply) : "";
    }

    /** The error that the server replied with, such as {@code MOVED 1 host:6379}; empty if it did not reply. */
    String errorReply() {
        return errorReply;
    }

    private static Throwable root(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure : root(cause);
    }

    private static String describe(Throwable failure) {
        return failure instanceof TimeoutException
                ? "no answer within the time-out"
                : Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }
}

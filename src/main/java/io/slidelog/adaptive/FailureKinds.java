package io.slidelog.adaptive;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CancellationException;

/** What the standard classifier makes of an exception and its causes. */
final class FailureKinds {
    /** By name, so that a runtime without the HTTP client or JDBC need not load their classes. */
    private static final Set<String> TIME_OUTS = Set.of(
            "java.util.concurrent.TimeoutException",
            "java.net.SocketTimeoutException",
            "java.net.http.HttpTimeoutException",
            "java.nio.channels.InterruptedByTimeoutException",
            "java.sql.SQLTimeoutException");

    private FailureKinds() {}

    /** A time-out anywhere in the chain decides, since a call may be cancelled because of one. */
    static Outcome outcomeOf(Throwable failure) {
        Outcome outcome = Outcome.DEPENDENCY_FAILURE;
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>(4)); // Causes may form a circle.
        for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
            if (isTimeOut(cause.getClass())) {
                return Outcome.OVERLOAD;
            }
            if (cause instanceof InterruptedException || cause instanceof CancellationException) {
                outcome = Outcome.IGNORED;
            } else if (cause instanceof RejectedException) {
                outcome = Outcome.LOCAL_DROP;
            }
        }
        return outcome;
    }

    private static boolean isTimeOut(Class<?> type) {
        Class<?> parent = type.getSuperclass();
        return TIME_OUTS.contains(type.getName()) || (parent != null && isTimeOut(parent));
    }
}

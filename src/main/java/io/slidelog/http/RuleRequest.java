package io.slidelog.http;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What rules need to know of a request, whichever server or log it comes from. */
public interface RuleRequest {
    /** The method, such as {@code GET}. */
    String method();

    /** The whole path as the client sent it, not decoded. A query is ignored. */
    String path();

    /** The start of the path that names the application. Rules match what follows it. */
    default String contextPath() {
        return "";
    }

    /** The address at the other end of the socket, whatever any header claims. */
    String peer();

    /** The lines of a header, whose name matches in any case. */
    List<String> headers(String name);

    /** The name of the signed-in user; null if there is none, or if authentication has not run yet. */
    default @Nullable String user() {
        return null;
    }

    /** Whether the signed-in user has this role. */
    default boolean hasRole(String role) {
        return false;
    }

    /** Whether this is a browser's CORS preflight, which carries neither credentials nor custom headers. */
    default boolean isPreflight() {
        return method().equals("OPTIONS")
                && !headers("Access-Control-Request-Method").isEmpty();
    }
}

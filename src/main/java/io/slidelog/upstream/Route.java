package io.slidelog.upstream;

import io.slidelog.internal.Arguments;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.Locale;
import java.util.regex.Pattern;

/** The two scopes that a request is charged to. Names are cut short, which can only make routes share a limit. */
record Route(String host, String method) {
    private static final int LONGEST_NAME = 512;
    private static final Pattern ID_SEGMENT =
            Pattern.compile("(?<=/)(?:\\d++|\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})(?=/|$)");

    Route {
        host = name("host", host);
        method = name("method", method);
    }

    static String name(String argument, String name) {
        return Arguments.notNull(argument, name).substring(0, Math.min(name.length(), LONGEST_NAME));
    }

    static String hostOf(HttpRequest request) {
        URI uri = request.uri();
        int usualPort = "https".equalsIgnoreCase(uri.getScheme()) ? 443 : 80;
        String host = uri.getHost().toLowerCase(Locale.ROOT);
        return uri.getPort() == -1 || uri.getPort() == usualPort ? host : host + ":" + uri.getPort();
    }

    static String methodOf(HttpRequest request) {
        String path = request.uri().getRawPath();
        return request.method() + " "
                + (path.isEmpty() ? "/" : ID_SEGMENT.matcher(path).replaceAll("{id}"));
    }
}

package io.slidelog.http;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The ways in which a server may read a request's path, each as a list of decoded segments without their {@code ;}
 * parameters. A rule applies if it matches any of them, so no spelling of a path slips past.
 *
 * <p>Servers differ. A servlet container resolves {@code ..} and may take {@code %2F} for a slash, while Spring routes on
 * the segments as they were sent, so that {@code /api/../x} reaches a handler for {@code /api/**}.
 */
final class RequestPaths {
    private static final Pattern ORIGIN_OR_QUERY = Pattern.compile("^https?://[^/?]*+|\\?.*+", Pattern.DOTALL);

    private RequestPaths() {}

    static List<List<String>> of(RuleRequest request) {
        String path = ORIGIN_OR_QUERY.matcher(request.path()).replaceAll("");
        List<String> sent = segments(path);
        List<String> context = segments(request.contextPath());
        List<List<String>> readings = new ArrayList<>();
        addWithin(readings, context, sent);
        addWithin(readings, resolved(context), resolved(sent));
        if (path.endsWith("/")) {
            // Spring lets a last * match the nothing after a trailing slash.
            List<String> open = new ArrayList<>(sent);
            open.add("");
            addWithin(readings, context, open);
        }
        return readings;
    }

    /** The segments that are not empty. */
    static List<String> segments(String path) {
        List<String> segments = new ArrayList<>();
        for (String segment : path.split("/", -1)) {
            int parameters = segment.indexOf(';');
            String name = parameters < 0 ? segment : segment.substring(0, parameters);
            if (!name.isEmpty()) {
                segments.add(decoded(name));
            }
        }
        return segments;
    }

    private static void addWithin(List<List<String>> readings, List<String> context, List<String> path) {
        if (path.size() >= context.size() && path.subList(0, context.size()).equals(context)) {
            readings.add(path.subList(context.size(), path.size()));
        }
    }

    private static List<String> resolved(List<String> segments) {
        List<String> resolved = new ArrayList<>();
        for (String segment : String.join("/", segments).split("/", -1)) {
            if (segment.equals("..")) {
                if (!resolved.isEmpty()) {
                    resolved.remove(resolved.size() - 1);
                }
            } else if (!segment.isEmpty() && !segment.equals(".")) {
                resolved.add(segment);
            }
        }
        return resolved;
    }

    private static String decoded(String segment) {
        try {
            return URLDecoder.decode(segment.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException strayPercent) {
            return segment;
        }
    }
}

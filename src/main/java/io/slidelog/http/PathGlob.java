package io.slidelog.http;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One entry of a rule's {@code paths}. */
final class PathGlob {
    private static final Pattern TOKEN = Pattern.compile("\\{[\\w-]+}|\\*\\*|.", Pattern.DOTALL);

    private final List<Pattern> segments;
    private final boolean open;

    PathGlob(String text) {
        List<String> parts = RequestPaths.segments(text);
        open = !parts.isEmpty() && parts.get(parts.size() - 1).matches("\\*\\*|\\{\\*[\\w-]+}");
        if (!text.startsWith("/") || text.contains(";")) {
            throw malformed(text);
        }
        segments = parts.subList(0, parts.size() - (open ? 1 : 0)).stream()
                .map(part -> compile(part, text))
                .toList();
    }

    boolean matches(List<String> path) {
        if (open ? path.size() < segments.size() : path.size() != segments.size()) {
            return false;
        }
        for (int i = 0; i < segments.size(); i++) {
            if (!segments.get(i).matcher(path.get(i)).matches()) {
                return false;
            }
        }
        return true;
    }

    private static Pattern compile(String segment, String text) {
        String regex = TOKEN.matcher(segment)
                .results()
                .map(MatchResult::group)
                .map(token -> switch (token) {
                    case "*" -> ".*";
                    case "**", "{", "}", "?" -> throw malformed(text);
                    default -> token.startsWith("{") ? ".+" : Pattern.quote(token);
                })
                .collect(Collectors.joining());
        return Pattern.compile(regex, Pattern.DOTALL);
    }

    private static IllegalArgumentException malformed(String text) {
        return new IllegalArgumentException("paths must start with / and have no query, and may hold * or {name} within"
                + " a segment and /** at the end, but had '" + text + "'");
    }
}

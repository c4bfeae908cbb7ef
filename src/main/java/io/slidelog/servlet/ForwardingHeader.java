package io.slidelog.servlet;

import jakarta.servlet.http.HttpServletRequest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/**
 * The header in which trusted proxies record whom they serve. Only the chosen one is read: a proxy passes the other on
 * just as the client wrote it.
 */
public enum ForwardingHeader {
    /** {@code X-Forwarded-For: 203.0.113.7, 10.0.0.2}. */
    X_FORWARDED_FOR("X-Forwarded-For"),
    /** {@code Forwarded: for=203.0.113.7;proto=https, for="[2001:db8::1]:80"}, of RFC 7239. */
    FORWARDED("Forwarded");

    private static final String FOR = "for=";

    private final String fieldName;

    ForwardingHeader(String fieldName) {
        this.fieldName = fieldName;
    }

    /** The entries of all this header's lines, the last written first. */
    List<String> hops(HttpServletRequest request) {
        Enumeration<String> lines = request.getHeaders(fieldName);
        return lines == null ? List.of() : splitFromRight(String.join(",", Collections.list(lines)), ',');
    }

    /** The text with which one of {@link #hops} names its client; empty if it names none, or several. */
    String client(String hop) {
        if (this == X_FORWARDED_FOR) {
            return hop;
        }
        List<String> pairs = splitFromRight(hop, ';');
        pairs.removeIf(pair -> !pair.regionMatches(true, 0, FOR, 0, FOR.length()));
        if (pairs.size() != 1) {
            return "";
        }
        String value = pairs.get(0).substring(FOR.length());
        boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
        return quoted ? value.substring(1, value.length() - 1) : value;
    }

    /**
     * The parts between separators that stand outside quotes, last first. Reading from the right matters: the client
     * writes the left end, and a quote left open there would otherwise swallow what the proxies appended.
     */
    private static List<String> splitFromRight(String text, char separator) {
        List<String> parts = new ArrayList<>();
        boolean quoted = false;
        int end = text.length();
        for (int i = end - 1; i >= 0; i--) {
            char c = text.charAt(i);
            if (c == '"') {
                // Inside quotes, any quote but the opening one follows a backslash.
                quoted = !quoted || (i > 0 && text.charAt(i - 1) == '\\');
            } else if (c == separator && !quoted) {
                parts.add(text.substring(i + 1, end).strip());
                end = i;
            }
        }
        parts.add(text.substring(0, end).strip());
        parts.removeIf(String::isEmpty);
        return parts;
    }
}

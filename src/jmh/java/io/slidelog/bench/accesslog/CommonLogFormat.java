package io.slidelog.bench.accesslog;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Common and Combined lines: {@code [PREFIX] CLIENT IDENT USER [TIME] "REQUEST" STATUS SIZE ["REFERER" "AGENT" ...]}.
 *
 * <p>The time anchors a line, and the client is found by going back from it, so that any prefix may come first: a
 * virtual host, or the tag of syslog. What follows the time may be missing or malformed: it was a request all the same.
 */
final class CommonLogFormat {
    private static final String NAME = "Common or Combined log";
    private static final int LONGEST_TIME = 48;
    private static final Pattern ADDRESS = Pattern.compile("\\[?\\p{XDigit}*+([.:]\\p{XDigit}*+){2,10}(]:?\\d*+)?");

    private final LogTimes times = new LogTimes();
    private final @Nullable String keyField;

    CommonLogFormat(LogOptions options) {
        keyField = options.keyField();
    }

    /** Null if the line is not of this format. */
    @Nullable
    LogEntry read(String line) throws UnreadableLine {
        for (int open = line.indexOf('['); open >= 0; open = line.indexOf('[', open + 1)) {
            int close = open + 1;
            while (close < line.length() && close - open < LONGEST_TIME && line.charAt(close) != ']') {
                close++;
            }
            if (open > 0
                    && line.charAt(open - 1) <= ' '
                    && line.startsWith("]", close)
                    && isDate(line, open + 1, close)) {
                long time = times.parse(line.substring(open + 1, close), LogTimes.BY_SIZE);
                return entry(words(line, open), time, forwarded(line, close));
            }
        }
        return null;
    }

    /** Tells a time from an IPv6 address or a tag in brackets. */
    private static boolean isDate(String line, int from, int to) {
        String text = line.substring(from, to);
        return text.length() >= 19
                && text.indexOf(':') > 7
                && (text.contains("/") || text.contains("-") || text.contains(" "));
    }

    private LogEntry entry(List<String> words, long time, String forwarded) throws UnreadableLine {
        // The ident is nearly always a dash, which finds the client even when the user's name has spaces.
        int ident = 1;
        while (ident < words.size() - 2 && !words.get(ident).equals("-")) {
            ident++;
        }
        if (ident >= words.size()) {
            throw new UnreadableLine("it has no client, ident and user before the time");
        }
        if (keyField != null) {
            if (!keyField.equals("user")) {
                throw new UnreadableLine("in a " + NAME + " --key-field can only be user");
            }
            return new LogEntry(
                    NAME + " (client from user)", time, String.join(" ", words.subList(ident + 1, words.size())), "");
        }
        String client = words.get(ident - 1);
        if (ident > 1 && client.startsWith("(") && client.endsWith(")")) {
            return new LogEntry(NAME, time, words.get(ident - 2), client.substring(1, client.length() - 1));
        }
        return new LogEntry(NAME, time, client, forwarded);
    }

    /** The words before {@code end}, where a list with commas is one word. */
    private static List<String> words(String line, int end) {
        List<String> words = new ArrayList<>();
        int start = 0;
        boolean inList = false;
        for (int i = 0; i < end; i++) {
            char c = line.charAt(i);
            if (c > ' ') {
                inList = c == ',';
            } else if (!inList) {
                if (i > start) {
                    words.add(line.substring(start, i));
                }
                start = i + 1;
            }
        }
        return words;
    }

    /** The quoted field after the agent, where nginx's stock configuration puts X-Forwarded-For, if it has addresses. */
    private static String forwarded(String line, int from) {
        int quotes = 0;
        int start = 0;
        for (int i = from; i < line.length(); i++) {
            char c = line.charAt(i);
            if (c == '\\') {
                i++;
            } else if (c == '"' && ++quotes == 7) {
                start = i + 1;
            } else if (quotes == 8) {
                String field = line.substring(start, i);
                String last = field.substring(field.lastIndexOf(',') + 1).strip();
                return ADDRESS.matcher(last).matches() ? field : "";
            }
        }
        return "";
    }
}

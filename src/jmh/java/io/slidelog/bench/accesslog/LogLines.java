package io.slidelog.bench.accesslog;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A log's lines, in bounded memory however long they are. Stray bytes are dropped wherever they stand: control
 * characters (a crash or a rotation leaves runs of NUL), a terminal's colours, bytes that are not text, and the
 * byte-order marks of files that were joined.
 */
final class LogLines {
    static final int MAX_CHARS = 1 << 20;
    private static final int BUFFER = 1 << 16;
    private static final char ESCAPE = 0x1b;
    private static final Pattern COLOUR = Pattern.compile("\\e(?:\\[[\\d;]*+[mK])?");

    private final BufferedReader text;
    private final char[] buffer = new char[BUFFER];
    private final StringBuilder line = new StringBuilder();
    private final @Nullable JsonDocument document;
    private int position;
    private int end;
    private long number;
    private boolean afterReturn;
    private boolean metNonText;

    LogLines(String source, InputStream bytes) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        text = new BufferedReader(
                new InputStreamReader(marked, Objects.requireNonNullElse(marked.getBOMCharsetName(), "UTF-8")));
        text.mark(BUFFER + 1);
        String start = new String(buffer, 0, IOUtils.read(text, buffer));
        text.reset();
        document = JsonDocument.opens(start) ? new JsonDocument(source, text) : null;
    }

    /** The next line, cut after one character more than {@link #MAX_CHARS}; null at the end. */
    @Nullable
    LogLine next() throws IOException {
        if (document != null) {
            return document.next();
        }
        line.setLength(0);
        while (position < end || fill()) {
            int start = position;
            int stop = start;
            while (stop < end && buffer[stop] >= ' ' && buffer[stop] < 0x7F) {
                stop++;
            }
            afterReturn &= stop == start;
            position = Math.min(stop + 1, end);
            if (stop < end && line.isEmpty() && (buffer[stop] == '\r' || (buffer[stop] == '\n' && !afterReturn))) {
                // Nearly every line is plain ASCII within one buffer, and needs no second copy.
                afterReturn = buffer[stop] == '\r';
                return new LogLine(++number, new String(buffer, start, stop - start), "");
            }
            line.append(buffer, start, Math.min(stop - start, MAX_CHARS + 1 - line.length()));
            if (stop < end && ends(buffer[stop])) {
                return finish();
            }
        }
        return line.isEmpty() ? null : finish();
    }

    /** Takes a character that is not plain ASCII, and tells whether it ends the line. */
    private boolean ends(char c) {
        boolean secondHalf = afterReturn && c == '\n';
        afterReturn = c == '\r';
        if (c == 0xFFFD) {
            metNonText = true;
        } else if ((c > 0x7F || c == '\t' || c == ESCAPE) && c != 0xFEFF && line.length() <= MAX_CHARS) {
            line.append(c);
        }
        return c == '\r' || (c == '\n' && !secondHalf);
    }

    private LogLine finish() {
        return new LogLine(++number, line.length() > MAX_CHARS ? line.toString() : uncoloured(line.toString()), "");
    }

    static String uncoloured(String text) {
        return text.indexOf(ESCAPE) < 0 ? text : COLOUR.matcher(text).replaceAll("");
    }

    private boolean fill() throws IOException {
        position = 0;
        end = text.read(buffer);
        return end > 0;
    }

    boolean metNonText() {
        return metNonText;
    }
}

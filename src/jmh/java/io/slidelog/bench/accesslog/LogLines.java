package io.slidelog.bench.accesslog;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A log's lines, in bounded memory however long they are. Stray bytes are dropped wherever they stand: control
 * characters (a crash or a rotation leaves runs of NUL), bytes that are not text, and the byte-order marks of files that
 * were joined.
 */
final class LogLines {
    static final int MAX_CHARS = 1 << 20;
    private static final int BUFFER = 1 << 16;

    private final Reader text;
    private final char[] buffer = new char[BUFFER];
    private final char[] line = new char[MAX_CHARS + 1];
    private int position;
    private int end;
    private long number;
    private boolean afterReturn;
    private boolean metNonText;

    LogLines(InputStream bytes) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(unzipped(bytes))
                .setByteOrderMarks(ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        text = new InputStreamReader(marked, Objects.requireNonNullElse(marked.getBOMCharsetName(), "UTF-8"));
    }

    private static InputStream unzipped(InputStream bytes) throws IOException {
        // GZIPInputStream stops after any member if nothing is available just then, as happens on a pipe.
        InputStream in = new BufferedInputStream(new FilterInputStream(bytes) {
            @Override
            public int available() {
                return 1;
            }
        });
        in.mark(2);
        int magic = in.read() | in.read() << 8;
        in.reset();
        return magic == GZIPInputStream.GZIP_MAGIC ? new GZIPInputStream(in, BUFFER) : in;
    }

    /** The next line, cut after one character more than {@link #MAX_CHARS}; null at the end. */
    @Nullable
    String next() throws IOException {
        int length = 0;
        while (position < end || fill()) {
            char c = buffer[position++];
            boolean secondHalf = afterReturn && c == '\n';
            afterReturn = c == '\r';
            if (c == '\r' || (c == '\n' && !secondHalf)) {
                number++;
                return new String(line, 0, length);
            } else if (c == 0xFFFD) {
                metNonText = true;
            } else if ((c >= ' ' || c == '\t') && c != 0x7F && c != 0xFEFF && length < line.length) {
                line[length++] = c;
            }
        }
        if (length == 0) {
            return null;
        }
        number++;
        return new String(line, 0, length);
    }

    private boolean fill() throws IOException {
        position = 0;
        end = text.read(buffer);
        return end > 0;
    }

    /** The number of the line last returned, from 1. */
    long number() {
        return number;
    }

    boolean metNonText() {
        return metNonText;
    }
}

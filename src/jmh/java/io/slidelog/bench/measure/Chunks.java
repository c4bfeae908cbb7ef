package io.slidelog.bench.measure;

import io.slidelog.bench.results.Cell.KeyType;
import io.slidelog.bench.workload.KeyText;
import io.slidelog.bench.workload.Traffic;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A workload's requests, made ready before the clock starts, in the pieces that threads claim. */
record Chunks(List<Chunk> untimed, List<Chunk> timed) {
    static final int SIZE = 1_000;

    static Chunks of(Traffic traffic, KeyType keyType) {
        return new Chunks(cut(traffic.untimed(), keyType), cut(traffic.timed(), keyType));
    }

    private static List<Chunk> cut(long[] keys, KeyType keyType) {
        return IntStream.range(0, (keys.length + SIZE - 1) / SIZE)
                .mapToObj(i ->
                        new Chunk(Arrays.copyOfRange(keys, i * SIZE, Math.min(keys.length, (i + 1) * SIZE)), keyType))
                .toList();
    }

    /** The same starting state, and then only the first {@code count} chunks, but at least one. */
    Chunks first(long count) {
        return new Chunks(untimed, timed.subList(0, (int) Math.max(1, Math.min(timed.size(), count))));
    }

    /** As {@link #first}, with the untimed requests cut short in proportion. */
    Chunks shrunkTo(long count) {
        List<Chunk> part = first(count).timed;
        return new Chunks(
                untimed.subList(0, (int) Math.ceil((double) untimed.size() * part.size() / timed.size())), part);
    }

    /** Up to {@link #SIZE} keys. */
    static final class Chunk {
        final long[] keys;
        final boolean asText;
        private final byte[] text;

        /** Where each key's text begins, and where the last one's ends. */
        private final char[] bounds;

        Chunk(long[] keys, KeyType keyType) {
            this.keys = keys;
            asText = keyType == KeyType.STRING;
            bounds = new char[asText ? keys.length + 1 : 0];
            StringBuilder all = new StringBuilder();
            for (int i = 1; i < bounds.length; i++) {
                KeyText.append(keys[i - 1], all);
                bounds[i] = (char) all.length();
            }
            text = all.toString().getBytes(StandardCharsets.ISO_8859_1);
        }

        /** A new String each time, as a server makes one from a request's bytes, so its hash code is not yet known. */
        String text(int i) {
            return new String(text, bounds[i], bounds[i + 1] - bounds[i], StandardCharsets.ISO_8859_1);
        }
    }
}

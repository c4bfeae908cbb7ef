package io.slidelog.bench.accesslog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.collections.IntArrayList;

/**
 * Numbers the distinct names from zero.
 *
 * <p>A HashMap of Strings takes over 100 bytes a client, which ten million clients cannot have in 1 GB. Here a name is
 * its length and its UTF-8 bytes in a page, and the index is an open-addressed table of numbers: about 14 bytes beside
 * the text. Names are compared in full, so two clients are never taken for one. The hash has a random seed, because
 * strangers write the log.
 */
final class ClientTable {
    private static final int PAGE_BITS = 15;
    private static final int PAGE_BYTES = 1 << PAGE_BITS;
    private static final int MAX_PAGES = 1 << (Integer.SIZE - 1 - PAGE_BITS);

    private final Hasher64 hasher =
            Hashing.komihash5_0(ThreadLocalRandom.current().nextLong());
    private final List<ByteBuffer> pages = new ArrayList<>();
    private final IntArrayList starts = new IntArrayList();

    /** A client's number plus one, or zero where free. At most two thirds full. */
    private int[] slots = new int[1024];

    /** The number of a name of at most {@link ClientNames#MAX_CHARS}, which is added if it is new. */
    int number(String name) throws IOException {
        byte[] bytes = name.getBytes(UTF_8);
        int slot = home(bytes);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            if (Arrays.equals(bytes, bytes(slots[slot] - 1))) {
                return slots[slot] - 1;
            }
        }
        append(bytes);
        slots[slot] = size();
        if (size() > slots.length / 3 * 2) {
            grow();
        }
        return size() - 1;
    }

    /** Frees the index. No name can be numbered after this. */
    void seal() {
        slots = new int[0];
    }

    int size() {
        return starts.size();
    }

    String name(int number) {
        return new String(bytes(number), UTF_8);
    }

    private int home(byte[] bytes) {
        return (int) hasher.hashBytesToLong(bytes) & (slots.length - 1);
    }

    private byte[] bytes(int number) {
        int start = starts.getInt(number);
        ByteBuffer page = pages.get(start >>> PAGE_BITS);
        int offset = start & (PAGE_BYTES - 1);
        byte[] bytes = new byte[page.getShort(offset)];
        page.get(offset + Short.BYTES, bytes);
        return bytes;
    }

    private void append(byte[] bytes) throws IOException {
        if (pages.isEmpty() || pages.get(pages.size() - 1).remaining() < Short.BYTES + bytes.length) {
            if (pages.size() == MAX_PAGES) {
                throw new IOException("the names of the log's clients take more than 2 GB: replay a part of it");
            }
            pages.add(ByteBuffer.allocate(PAGE_BYTES));
        }
        ByteBuffer page = pages.get(pages.size() - 1);
        starts.addInt((pages.size() - 1) << PAGE_BITS | page.position());
        page.putShort((short) bytes.length).put(bytes);
    }

    private void grow() {
        slots = new int[slots.length * 2];
        for (int number = 0; number < size(); number++) {
            int slot = home(bytes(number));
            while (slots[slot] != 0) {
                slot = (slot + 1) & (slots.length - 1);
            }
            slots[slot] = number + 1;
        }
    }
}

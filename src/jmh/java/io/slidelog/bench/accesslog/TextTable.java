package io.slidelog.bench.accesslog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.agrona.collections.IntArrayList;

/**
 * Numbers distinct texts, such as the names of clients, from zero.
 *
 * <p>A HashMap of Strings takes over 100 bytes a client, which ten million clients cannot have in 1 GB. Here a name is
 * its length and its UTF-8 bytes in a page, and the index is an open-addressed table of numbers: about 14 bytes beside
 * the text. Names are compared in full, so two clients are never taken for one. The hash has a random seed, because
 * strangers write the log.
 */
final class TextTable {
    static final int MAX_CHARS = 4096;

    /** The answer for a new name when the table has used its room. */
    static final int FULL = -1;

    private static final int PAGE_BITS = 15;
    private static final int PAGE_BYTES = 1 << PAGE_BITS;
    private static final int MAX_PAGES = 1 << (Integer.SIZE - 1 - PAGE_BITS);

    private final Hasher64 hasher =
            Hashing.komihash5_0(ThreadLocalRandom.current().nextLong());
    private final List<ByteBuffer> pages = new ArrayList<>();
    private final IntArrayList starts = new IntArrayList();
    private final long maxPages;

    /** A name's number plus one, or zero where free. At most two thirds full. */
    private int[] slots = new int[1024];

    /** A table with room for so many bytes of names, or for 2 GB if that is less. */
    TextTable(long room) {
        maxPages = Math.min(MAX_PAGES, room / PAGE_BYTES);
    }

    /** The number of a name of at most {@link #MAX_CHARS}, which is added if it is new; or {@link #FULL}. */
    int number(String name) {
        byte[] bytes = name.getBytes(UTF_8);
        int slot = home(bytes);
        for (; slots[slot] != 0; slot = (slot + 1) & (slots.length - 1)) {
            if (matches(slots[slot] - 1, bytes)) {
                return slots[slot] - 1;
            }
        }
        if (pages.isEmpty() || pages.get(pages.size() - 1).remaining() < Short.BYTES + bytes.length) {
            if (pages.size() == maxPages) {
                return FULL;
            }
            pages.add(ByteBuffer.allocate(PAGE_BYTES));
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

    /** Keeps only the names that {@code numbers} holds, and numbers them anew, there too. The table must be sealed. */
    void retain(int[] numbers) {
        int[] renumbered = new int[size()];
        for (int number : numbers) {
            renumbered[number] = 1;
        }
        int kept = 0;
        for (int number = 0; number < renumbered.length; number++) {
            if (renumbered[number] != 0) {
                starts.setInt(kept, starts.getInt(number));
                renumbered[number] = kept++;
            }
        }
        while (size() > kept) {
            starts.popInt();
        }
        Arrays.setAll(numbers, i -> renumbered[numbers[i]]);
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

    private boolean matches(int number, byte[] bytes) {
        int start = starts.getInt(number);
        ByteBuffer page = pages.get(start >>> PAGE_BITS);
        int offset = start & (PAGE_BYTES - 1);
        int from = page.arrayOffset() + offset + Short.BYTES;
        return Arrays.equals(bytes, 0, bytes.length, page.array(), from, from + page.getShort(offset));
    }

    private void append(byte[] bytes) {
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

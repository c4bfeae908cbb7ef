package io.slidelog.bench.accesslog;

import java.util.Arrays;

/** An array of ints without an end, all zero at first. It grows without copying, and a page of zeros takes no room. */
final class IntPages {
    private static final int BITS = 14;
    private static final int MASK = (1 << BITS) - 1;

    private int[][] pages = new int[0][];

    int get(int index) {
        int page = index >>> BITS;
        return page < pages.length && pages[page] != null ? pages[page][index & MASK] : 0;
    }

    void set(int index, int value) {
        if (value == get(index)) {
            return;
        }
        int page = index >>> BITS;
        if (page >= pages.length) {
            pages = Arrays.copyOf(pages, 2 * page + 1);
        }
        if (pages[page] == null) {
            pages[page] = new int[MASK + 1];
        }
        pages[page][index & MASK] = value;
    }
}

package io.slidelog.internal.table;

/** Lets the tests of other packages choose keys by where they land. */
public final class Hashes {
    private Hashes() {}

    public static long of(long key, Tuning tuning) {
        return SlotTable.hash(key, tuning.seed());
    }
}

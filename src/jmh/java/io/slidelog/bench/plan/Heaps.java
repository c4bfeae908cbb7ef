package io.slidelog.bench.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * How the machine's memory is shared among the measuring JVMs, several of which are alive at once.
 *
 * @param usual the heap of each
 * @param large the heap of a contender whose keys do not fit the usual one, and of everybody in sweeps and pauses
 * @param room what all that are alive may take together
 */
public record Heaps(long usual, long large, long room) {
    /** What a JVM takes besides its heap and the collector's tables. */
    private static final long OVERHEAD = 128L << 20;

    /** The preset's heap, or four times that, but never more than half of the memory. */
    public static Heaps upTo(long wanted, long memory) {
        return new Heaps(Math.min(wanted, memory / 2), Math.min(4 * wanted, memory / 2), room(memory));
    }

    /** The heap that the user named, for everybody. */
    public static Heaps exactly(long heap, long memory) {
        return new Heaps(heap, heap, room(memory));
    }

    private static long room(long memory) {
        return memory / 4 * 3;
    }

    /** Parts these, in their order, into groups whose JVMs fit the room together. A group has at least one. */
    public <T> List<List<T>> heats(List<T> all, ToLongFunction<T> heap) {
        List<List<T>> heats = new ArrayList<>();
        long free = 0;
        for (T next : all) {
            long needs = heap.applyAsLong(next) / 16 * 17 + OVERHEAD;
            if (needs > free) {
                heats.add(new ArrayList<>());
                free = room;
            }
            heats.get(heats.size() - 1).add(next);
            free -= needs;
        }
        return heats;
    }
}

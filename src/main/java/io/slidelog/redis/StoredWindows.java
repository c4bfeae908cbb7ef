package io.slidelog.redis;

import io.slidelog.Limit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;

/**
 * The windows for which a limiter keeps a Redis key per client. Every charge goes to all of them, whichever plan made it.
 *
 * <p>A counter can judge only its own window, so a fixed window stores those of all plans. A log can judge any window up
 * to its length. It stores those of the default plan, as an instance without plans does, and the longest of any plan.
 * When that grows in service, the key stays the same and keeps its charges for longer.
 *
 * @param lengths longest first, as the keys are named
 * @param kept how long the first key keeps a charge
 */
record StoredWindows(Algorithm algorithm, List<Duration> lengths, Duration kept) {
    static StoredWindows of(Algorithm algorithm, List<Limit> limits, Collection<List<Limit>> plans) {
        TreeSet<Duration> lengths = new TreeSet<>(Comparator.reverseOrder());
        plans.forEach(plan -> plan.forEach(limit -> lengths.add(limit.window())));
        limits.forEach(limit -> lengths.add(limit.window()));
        Duration longest = lengths.first();
        if (algorithm == Algorithm.SLIDING_LOG) {
            lengths.removeIf(length -> !length.equals(longest)
                    && limits.stream().noneMatch(limit -> limit.window().equals(length)));
        }
        return new StoredWindows(algorithm, List.copyOf(lengths), longest);
    }

    /** The same keys, able to judge these limits too. */
    StoredWindows covering(List<Limit> limits) {
        Duration longest = kept;
        for (Limit limit : limits) {
            if (algorithm != Algorithm.SLIDING_LOG && !lengths.contains(limit.window())) {
                throw new IllegalArgumentException("a fixed window has counted only the windows " + lengths
                        + ", so it cannot change to " + limit + "; Algorithm.SLIDING_LOG can");
            }
            longest = limit.window().compareTo(longest) > 0 ? limit.window() : longest;
        }
        return new StoredWindows(algorithm, lengths, longest);
    }

    /** The number, from 1, of the shortest key that can judge this window. */
    int keyFor(Duration window) {
        return (int) Math.max(
                1,
                lengths.stream().filter(length -> length.compareTo(window) >= 0).count());
    }

    /** The arguments with which a script starts: see prelude.lua and counted.lua. */
    List<String> arguments(int permits) {
        List<String> arguments = new ArrayList<>();
        arguments.add(Integer.toString(permits));
        if (algorithm != Algorithm.TOKEN_BUCKET) {
            arguments.add(Integer.toString(lengths.size()));
            for (int i = 0; i < lengths.size(); i++) {
                arguments.add(Long.toString(ScriptWindow.micros(i == 0 ? kept : lengths.get(i))));
            }
        }
        return arguments;
    }
}

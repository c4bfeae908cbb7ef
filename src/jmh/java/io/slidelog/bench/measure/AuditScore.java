package io.slidelog.bench.measure;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * The faults that one key's calls prove against the exact rule.
 *
 * <p>A call took effect at some unknown instant between its two clock readings, so every doubt goes to the limiter. An
 * admission is over the limit only if it completes more than the limit of admissions that lie wholly inside one window.
 * A refusal is early only if the admissions that could possibly have been in its window fall short of the limit.
 */
record AuditScore(long requests, long admitted, long overAdmissions, long earlyRefusals, long mostInWindow) {
    static final AuditScore NOTHING = new AuditScore(0, 0, 0, 0, 0);

    /** One call, between two readings of nanoseconds since the audit began. */
    record Call(long start, long end, boolean allowed) {}

    static AuditScore of(List<Call> calls, long permits, long windowNanos) {
        List<Call> admitted = calls.stream()
                .filter(Call::allowed)
                .sorted(Comparator.comparingLong(Call::end))
                .toList();
        long[] ends = admitted.stream().mapToLong(Call::end).toArray();
        long[] starts = admitted.stream().mapToLong(Call::start).toArray();
        long over = 0;
        long most = 0;
        for (int last = 0; last < ends.length; last++) {
            long opens = ends[last] - windowNanos;
            int inside = 0;
            for (int i = last; i >= 0 && ends[i] > opens; i--) {
                inside += starts[i] > opens ? 1 : 0;
            }
            over += inside > permits ? 1 : 0;
            most = Math.max(most, inside);
        }
        Arrays.sort(starts);
        long early = calls.stream()
                .filter(call -> !call.allowed())
                .filter(call -> atMost(starts, call.end()) - atMost(ends, call.start() - windowNanos) < permits)
                .count();
        return new AuditScore(calls.size(), ends.length, over, early, most);
    }

    /** How many of the sorted values are at most {@code bound}. */
    private static int atMost(long[] sorted, long bound) {
        int found = Arrays.binarySearch(sorted, bound);
        int count = found < 0 ? -found - 1 : found;
        while (count < sorted.length && sorted[count] == bound) {
            count++;
        }
        return count;
    }

    /** The verdict on both keys. */
    AuditScore and(AuditScore other) {
        return new AuditScore(
                requests + other.requests,
                admitted + other.admitted,
                overAdmissions + other.overAdmissions,
                earlyRefusals + other.earlyRefusals,
                Math.max(mostInWindow, other.mostInWindow));
    }
}

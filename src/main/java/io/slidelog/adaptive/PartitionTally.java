package io.slidelog.adaptive;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** One partition's counts, guarded by the {@link Ledger}'s lock. */
final class PartitionTally {
    final String name;
    private final long[] completed = new long[Outcome.values().length];
    private final long[] rejected = new long[Rejection.values().length];
    int inFlight;
    long admitted;
    long reaped;
    long orphaned;

    PartitionTally(String name) {
        this.name = name;
    }

    @SuppressWarnings("EnumOrdinal")
    void count(Outcome outcome) {
        completed[outcome.ordinal()]++;
    }

    @SuppressWarnings("EnumOrdinal")
    void count(Rejection reason) {
        rejected[reason.ordinal()]++;
    }

    @SuppressWarnings("EnumOrdinal")
    static Snapshot.Counts sum(List<PartitionTally> accounts) {
        Map<Outcome, Long> completed = new EnumMap<>(Outcome.class);
        for (Outcome outcome : Outcome.values()) {
            completed.put(outcome, sum(accounts, account -> account.completed[outcome.ordinal()]));
        }
        Map<Rejection, Long> rejected = new EnumMap<>(Rejection.class);
        for (Rejection reason : Rejection.values()) {
            rejected.put(reason, sum(accounts, account -> account.rejected[reason.ordinal()]));
        }
        return new Snapshot.Counts(
                (int) sum(accounts, account -> account.inFlight),
                sum(accounts, account -> account.admitted),
                sum(accounts, account -> account.reaped),
                sum(accounts, account -> account.orphaned),
                Collections.unmodifiableMap(completed),
                Collections.unmodifiableMap(rejected));
    }

    private static long sum(List<PartitionTally> accounts, ToLongFunction<PartitionTally> count) {
        long sum = 0;
        for (PartitionTally account : accounts) {
            sum += count.applyAsLong(account);
        }
        return sum;
    }
}

package io.slidelog.adaptive;

import io.slidelog.internal.Arguments;
import io.slidelog.internal.Sweeper;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The limiter: the default partition, with the others and the life cycle added. */
final class DefaultLimiter extends Partition implements AdaptiveLimiter {
    private final Ledger ledger;
    private final Map<String, Gate> partitions = new LinkedHashMap<>();
    private final @Nullable Sweeper sweeper;

    DefaultLimiter(Ledger ledger, Callbacks callbacks, @Nullable Long sweepNanos) {
        super(ledger, ledger.accounts().get(0), callbacks);
        this.ledger = ledger;
        for (PartitionTally account : ledger.accounts()) {
            partitions.put(account.name, new Partition(ledger, account, callbacks));
        }
        sweeper = sweepNanos == null ? null : new Sweeper(sweepNanos, ledger::reapExpired);
    }

    @Override
    public int limit() {
        return ledger.limit();
    }

    @Override
    public Gate partition(String name) {
        Gate partition = partitions.get(Arguments.notNull("name", name));
        if (partition == null) {
            throw new IllegalArgumentException(
                    "name must be one of the partitions " + partitions.keySet() + ", but was \"" + name + "\"");
        }
        return partition;
    }

    @Override
    public Snapshot snapshot() {
        return ledger.snapshot();
    }

    @Override
    public int reapExpired() {
        return ledger.reapExpired();
    }

    @Override
    public void beginDrain() {
        ledger.beginDrain();
    }

    @Override
    public void reset() {
        ledger.reset();
    }

    @Override
    public void close() {
        if (sweeper != null) {
            sweeper.close();
        }
        ledger.beginDrain();
    }
}

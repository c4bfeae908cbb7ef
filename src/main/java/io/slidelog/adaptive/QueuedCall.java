package io.slidelog.adaptive;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A call that is willing to queue. The {@link Ledger} gives it a permit or a rejection under its lock, and hands that
 * over afterwards, because completing a future runs the user's code.
 *
 * <p>That code may complete its permit at once, which answers the next waiter, and so on down the queue. To keep the
 * stack short, answers nested deeper than {@link #MAX_DEPTH} are left for the hand-over they are nested in.
 */
final class QueuedCall {
    private static final int MAX_DEPTH = 16;
    private static final ThreadLocal<@Nullable Nesting> NESTING = new ThreadLocal<>();

    final CompletableFuture<Permit> future = new CompletableFuture<>();
    final PartitionTally account;
    final long since;

    @Nullable
    Permit permit;

    @Nullable
    Rejection rejection;

    private static final class Nesting {
        final ArrayDeque<QueuedCall> postponed = new ArrayDeque<>();
        int depth;
    }

    QueuedCall(PartitionTally account, long since) {
        this.account = account;
        this.since = since;
    }

    /** Gives each waiter its answer, in order. Never call it under a lock. */
    static void handOver(List<QueuedCall> answered, Callbacks callbacks) {
        if (answered.isEmpty()) {
            return;
        }
        for (QueuedCall waiter : answered) {
            if (waiter.rejection != null) {
                callbacks.rejected(waiter.account.name, waiter.rejection);
            }
        }
        Nesting outer = NESTING.get();
        Nesting nesting = outer == null ? new Nesting() : outer;
        nesting.postponed.addAll(answered);
        if (nesting.depth == MAX_DEPTH) {
            return;
        }
        NESTING.set(nesting);
        nesting.depth++;
        try {
            while (!nesting.postponed.isEmpty()) {
                nesting.postponed.remove().answer();
            }
        } finally {
            if (--nesting.depth == 0) {
                NESTING.remove();
            }
        }
    }

    /** The answer given, for a thread that cannot wait for it to be handed over. */
    Permit permitOrThrow() {
        if (permit == null) {
            throw new RejectedException(Objects.requireNonNull(rejection));
        }
        return permit;
    }

    /** Completes the future with the answer given. */
    void answer() {
        if (permit == null) {
            future.completeExceptionally(new RejectedException(Objects.requireNonNull(rejection)));
        } else if (!future.complete(permit)) {
            permit.complete(Outcome.LOCAL_DROP); // Cancelled between the grant and now.
        }
    }
}

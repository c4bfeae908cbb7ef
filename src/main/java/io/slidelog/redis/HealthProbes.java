package io.slidelog.redis;

import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether Redis would serve a store's limiters, by trying on every server all the commands that they use. The
 * same probes stop a mistake at start-up and answer the health check. They leave nothing behind.
 */
final class HealthProbes {
    private static final Script PROBE = Script.read("probe");

    /**
     * What one limiter needs.
     *
     * @param stem its keys' names up to the hash tag
     * @param needs the argument of probe.lua
     */
    record Probe(String stem, String needs) {}

    /** Needs no key, since a store does not know yet which ones its user may touch. */
    private static final Probe STORE = new Probe("", "clock");

    private final Router router;
    private final ConnectionSettings settings;
    private final Queue<Probe> limiters = new ConcurrentLinkedQueue<>();

    HealthProbes(Router router, ConnectionSettings settings) {
        this.router = router;
        this.settings = settings;
    }

    void start() {
        // A script goes by EVAL the first time and by EVALSHA the second, and each is a right of its own.
        NoAnswer outage = rejectMistakes(List.of(STORE, STORE));
        if (outage != null) {
            System.getLogger("io.slidelog").log(Level.WARNING, "Starting without " + outage.getMessage());
        }
    }

    /** Tries a new limiter's probe, and keeps it for the health check. */
    void add(Probe probe) {
        rejectMistakes(List.of(probe));
        limiters.add(probe);
    }

    void remove(Probe probe) {
        limiters.remove(probe);
    }

    Optional<String> check() {
        List<Probe> probes = limiters.stream().distinct().toList();
        return Optional.ofNullable(worstFailure(probes.isEmpty() ? List.of(STORE) : probes, settings.timeout()))
                .filter(failure -> failure.reason != NoAnswer.Reason.FLOOD)
                .map(NoAnswer::getMessage);
    }

    /** Returns any failure that may pass by itself. */
    private @Nullable NoAnswer rejectMistakes(List<Probe> probes) {
        NoAnswer failure = worstFailure(probes, settings.startTimeout());
        if (failure != null) {
            failure.throwIfMistake();
        }
        return failure;
    }

    private @Nullable NoAnswer worstFailure(Collection<Probe> probes, Duration timeout) {
        Deadline deadline = router.lastResort(timeout);
        List<CompletableFuture<?>> replies = new ArrayList<>();
        try {
            for (String tag : router.tagPerServer(deadline)) {
                for (Probe probe : probes) {
                    String[] keys = probe.equals(STORE) ? new String[0] : new String[] {probe.stem() + tag + "}"};
                    replies.add(router.run(PROBE, tag, keys, new String[] {probe.needs()}, timeout));
                }
            }
        } catch (NoAnswer stuck) {
            return stuck;
        }
        NoAnswer worst = null;
        for (CompletableFuture<?> reply : replies) {
            try {
                NoAnswer.await(reply, deadline);
            } catch (NoAnswer e) {
                worst = worst == null || e.reason.compareTo(worst.reason) > 0 ? e : worst;
            }
        }
        return worst;
    }
}

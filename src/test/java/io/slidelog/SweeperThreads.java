package io.slidelog;

import java.util.Set;
import java.util.stream.Collectors;

/** Finds the sweeper threads that have started since this object was made. */
public final class SweeperThreads {
    private final Set<Thread> before = Thread.getAllStackTraces().keySet();

    public Set<Thread> started() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("slidelog-sweeper") && !before.contains(thread))
                .collect(Collectors.toSet());
    }
}

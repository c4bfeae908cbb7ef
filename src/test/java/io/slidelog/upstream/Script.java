package io.slidelog.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Plays the server by hand against a limiter on virtual time, for one host. */
final class Script {
    static final String HOST = "api.test";

    final VirtualTime time = new VirtualTime();
    final UpstreamLimiter limiter;

    Script() {
        this(UpstreamLimiter.builder());
    }

    Script(UpstreamLimiter.Builder builder) {
        limiter = time.limiter(builder);
    }

    /** Lines of the form {@code Name: value}. */
    static Map<String, List<String>> headers(String... lines) {
        Map<String, List<String>> headers = new HashMap<>();
        for (String line : lines) {
            String[] parts = line.split(":", 2);
            headers.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(parts[1]);
        }
        return headers;
    }

    Permit take(String method) {
        return limiter.tryAcquire(HOST, method).orElseThrow(() -> new AssertionError("no permit for " + method));
    }

    void call(String method, int status, String... lines) {
        take(method).report(status, headers(lines));
    }

    /** Sends until refused, with replies that say nothing, and returns how many went out. */
    int drain(String method) {
        int sent = 0;
        while (sent < 10_000) {
            var permit = limiter.tryAcquire(HOST, method);
            if (permit.isEmpty()) {
                break;
            }
            permit.get().report(200, Map.of());
            sent++;
        }
        return sent;
    }

    void assertBlocked(String method) {
        assertThat(limiter.tryAcquire(HOST, method)).as("permit for " + method).isEmpty();
    }

    /** Checks that the method is blocked for exactly so long, and returns the permit it then gets. */
    Permit takeAfterExactly(long nanos, String method) {
        assertBlocked(method);
        time.advance(nanos - 1);
        assertBlocked(method);
        time.advance(1);
        return take(method);
    }

    List<Long> left() {
        return List.copyOf(limiter.remaining(HOST).values());
    }

    List<Long> left(String method) {
        return List.copyOf(limiter.remaining(HOST, method).values());
    }
}

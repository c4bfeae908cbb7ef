package io.slidelog.upstream;

import static io.slidelog.upstream.VirtualTime.MILLISECOND;
import static io.slidelog.upstream.VirtualTime.SECOND;

import io.slidelog.upstream.StrictQuota.Answer;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Processes whose callers never rest, against one vendor's server in seeded virtual time. Each way takes 1 to 30 ms. */
final class Fleet {
    Function<SplittableRandom, String> path = random -> "/channels/1/messages";
    ToLongFunction<SplittableRandom> tokens = random -> 1;
    boolean statesCost;
    int callers = 16;

    /** How long the server works on a request after counting it. */
    long workNanos;

    /** How long each process starts after the one before. */
    long startGapNanos;

    private final VirtualTime time = new VirtualTime();
    private final VendorServer server;
    private final SplittableRandom random;

    /** The server's clock at the start, which has nothing to do with ours. */
    private final long epoch;

    Fleet(VendorServer server, long seed) {
        this.server = server;
        random = new SplittableRandom(seed);
        epoch = 1_500_000_000 * SECOND + random.nextLong(3600 * SECOND);
    }

    VendorServer run(int processes, long seconds) {
        for (int process = 0; process < processes; process++) {
            UpstreamLimiter limiter =
                    time.limiter(UpstreamLimiter.builder().maxWait(Duration.ofDays(30)), random.nextLong());
            for (int caller = 0; caller < callers; caller++) {
                time.after(process * startGapNanos, () -> call(limiter));
            }
        }
        time.advance(seconds * SECOND);
        return server;
    }

    private void call(UpstreamLimiter limiter) {
        String to = path.apply(random);
        long cost = tokens.applyAsLong(random);
        var unused = (statesCost ? limiter.costing("tokens", cost) : limiter)
                .acquireAsync("api.test", "GET " + to)
                .thenAccept(permit -> time.after(leg(), () -> {
                    Answer answer = server.arrive(to, cost, epoch + time.now());
                    time.after(leg() + (answer.status() == 200 ? workNanos : 0), () -> {
                        permit.report(answer.status(), answer.headers());
                        call(limiter);
                    });
                }));
    }

    private long leg() {
        return random.nextLong(MILLISECOND, 30 * MILLISECOND);
    }
}

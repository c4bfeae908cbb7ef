package io.slidelog.upstream;

import static java.net.http.HttpResponse.BodyHandlers.discarding;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.upstream.StrictQuota.Answer;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The targets of {@link VendorTargetsTest} on real connections, threads and clocks. All vendors run at once. */
@Tag("long")
class VendorLoopbackTest {
    private static final int SECONDS = 24;
    private static final int CALLERS = 8;

    private record Result(Vendor vendor, long admitted, int refused, int quota) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void meetsTheTargets(int processes) throws Exception {
        List<Callable<Result>> runs = new ArrayList<>();
        for (Vendor vendor : Vendor.values()) {
            runs.add(() -> run(vendor, processes));
        }
        List<Result> results = new ArrayList<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Result> run : threads.invokeAll(runs)) {
                results.add(run.get());
            }
        } finally {
            threads.shutdownNow();
        }
        results.forEach(result -> System.out.printf(Locale.ROOT, "%d processes: %s%n", processes, result));
        assertThat(results)
                .allMatch(result -> processes == 1
                        ? result.refused == 0 && result.admitted >= 0.9 * result.quota
                        : result.refused < 0.05 * (result.refused + result.admitted));
    }

    private static Result run(Vendor vendor, int processes) throws Exception {
        int seconds = vendor == Vendor.SHOPIFY ? 20 : 3;
        VendorServer quota = vendor.server(40, seconds);
        try (Loopback server = new Loopback((exchange, number) -> {
            Thread.sleep(ThreadLocalRandom.current().nextInt(21));
            Answer answer;
            synchronized (quota) {
                answer = quota.arrive(
                        "/channels/1/messages",
                        1,
                        Duration.between(Instant.EPOCH, Instant.now()).toNanos());
            }
            Thread.sleep(ThreadLocalRandom.current().nextInt(21));
            answer.headers().forEach(exchange.getResponseHeaders()::put);
            exchange.sendResponseHeaders(answer.status(), -1);
        })) {
            HttpRequest request = server.to("/channels/1/messages").build();
            List<Callable<Void>> callers = new ArrayList<>();
            for (int process = 0; process < processes; process++) {
                UpstreamLimiter limiter =
                        UpstreamLimiter.builder().maxRetries(0).build();
                for (int caller = 0; caller < CALLERS; caller++) {
                    callers.add(() -> {
                        while (true) {
                            limiter.send(Loopback.CLIENT, request, discarding());
                        }
                    });
                }
            }
            ExecutorService threads = Executors.newCachedThreadPool();
            try {
                assertThat(threads.invokeAll(callers, SECONDS, TimeUnit.SECONDS))
                        .allMatch(Future::isCancelled);
            } finally {
                threads.shutdownNow();
            }
            // A token bucket is full at the start, on top of what flows in.
            int offered = 40 * SECONDS / seconds + (vendor.hasBucket() ? 40 : 0);
            synchronized (quota) {
                return new Result(vendor, quota.admitted, quota.refused, offered);
            }
        }
    }
}

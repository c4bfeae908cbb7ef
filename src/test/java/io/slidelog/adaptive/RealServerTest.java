package io.slidelog.adaptive;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Default limiters in front of a TCP server on loopback, with real threads and the real clock. The server has 48 workers
 * that take 5 to 15 ms a call, and is offered twice its capacity. It needs a quiet machine.
 */
@Tag("long")
class RealServerTest {
    private static final int WORKERS = 48;
    private static final long MS = 1_000_000;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Semaphore workers = new Semaphore(WORKERS, true);
    private final Queue<Socket> idle = new ConcurrentLinkedQueue<>();

    private record Measured(double perSecond, double p99Nanos) {}

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 16})
    void theDefaultHoldsItsTarget(int limiters) throws Exception {
        try (var server = new ServerSocket(0, 1000, InetAddress.getLoopbackAddress())) {
            threads.execute(() -> accept(server));
            Measured best = offer(server, List.of(fixed(2 * WORKERS)), 1, 2);
            Measured unloaded = offer(server, List.of(fixed(WORKERS / 2)), 0, 2);
            Measured ours = offer(
                    server,
                    Stream.generate(() -> AdaptiveLimiter.builder().build())
                            .limit(limiters)
                            .toList(),
                    8,
                    8 + limiters);

            double goodput = ours.perSecond / best.perSecond;
            double p99 = ours.p99Nanos / unloaded.p99Nanos;
            System.out.printf(
                    Locale.ROOT,
                    "%d limiters: goodput %.3f, p99 %.2f (%s, best %s, unloaded %s)%n",
                    limiters,
                    goodput,
                    p99,
                    ours,
                    best,
                    unloaded);
            assertThat(goodput).isGreaterThanOrEqualTo(0.9);
            assertThat(p99).isLessThanOrEqualTo(2);
        } finally {
            threads.shutdownNow();
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    private static AdaptiveLimiter fixed(int limit) {
        return AdaptiveLimiter.builder().limits(limit, limit, limit).build();
    }

    private Measured offer(ServerSocket server, List<AdaptiveLimiter> limiters, int settleSeconds, int seconds) {
        Queue<Long> latencies = new ConcurrentLinkedQueue<>();
        var random = ThreadLocalRandom.current();
        long from = System.nanoTime() + Duration.ofSeconds(settleSeconds).toNanos();
        long to = from + Duration.ofSeconds(seconds).toNanos();
        for (long due = System.nanoTime();
                due < to;
                due += (long) (random.nextExponential() * 10 * MS / (2 * WORKERS))) {
            LockSupport.parkNanos(due - System.nanoTime());
            long start = System.nanoTime();
            limiters.get(random.nextInt(limiters.size()))
                    .tryAcquire()
                    .ifPresent(permit -> threads.execute(() -> {
                        Outcome outcome = call(server);
                        permit.complete(outcome);
                        long end = System.nanoTime();
                        if (outcome == Outcome.SUCCESS && start >= from && start < to) {
                            latencies.add(end - start);
                        }
                    }));
        }
        while (limiters.stream().anyMatch(limiter -> limiter.snapshot().inFlight() > 0)) {
            LockSupport.parkNanos(MS);
        }
        List<Long> sorted = latencies.stream().sorted().toList();
        return new Measured((double) sorted.size() / seconds, sorted.get(sorted.size() * 99 / 100));
    }

    private Outcome call(ServerSocket server) {
        try {
            Socket pooled = idle.poll();
            Socket socket = pooled != null ? pooled : new Socket(server.getInetAddress(), server.getLocalPort());
            socket.getOutputStream().write(1);
            boolean answered = socket.getInputStream().read() == 1;
            idle.add(socket);
            return answered ? Outcome.SUCCESS : Outcome.DEPENDENCY_FAILURE;
        } catch (IOException e) {
            return Outcome.DEPENDENCY_FAILURE;
        }
    }

    private void accept(ServerSocket server) {
        try {
            while (true) {
                Socket socket = server.accept();
                threads.execute(() -> serve(socket));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            while (socket.getInputStream().read() == 1) {
                workers.acquireUninterruptibly();
                LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(5 * MS, 15 * MS));
                workers.release();
                socket.getOutputStream().write(1);
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }
}

package io.slidelog.bench.measure;

import io.slidelog.bench.measure.RedisContenders.Call;
import io.slidelog.bench.results.Redis;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * Measures what a decision costs in Redis, for our algorithms, their peers and a script that does nothing, on a server of
 * its own on loopback.
 *
 * <p>Machines drift, so the contenders take turns: in each round each gets one short slice, in shuffled order, and ratios
 * are taken within a round. All rounds share one JVM and one server, so an interval leaves out what differs from one
 * start to the next.
 *
 * <p>What would make it lie: a refusal writes nothing and a fallback sends nothing, so every call here must be allowed
 * by Redis, or no figure is given. Windows are short, so that a log drops old entries as it would in service. A real
 * network adds its time to each round trip, of which Bucket4j makes two for a decision and the others one.
 */
public final class RedisCost {
    private static final List<Integer> THREADS = List.of(1, 8);
    private static final int ROUNDS = 18;
    private static final int WARM_UP_ROUNDS = 18;
    private static final long AMPLE = 100_000_000;
    private static final Duration WINDOW = Duration.ofMillis(20);

    private RedisCost() {}

    /**
     * Spends about {@code budget} on calls, half of it to warm up, and a second or two on starting and stopping. Says why
     * not if there is no {@code redis-server} on the PATH, or it fails.
     */
    public static Redis measure(Duration budget) throws InterruptedException {
        Optional<Path> program = Arrays.stream(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "redis-server").toAbsolutePath())
                .filter(Files::isExecutable)
                .findFirst();
        if (program.isEmpty()) {
            return Redis.notMeasured("redis-server is not on the PATH");
        }
        try (RedisProcess server = RedisProcess.start(program.get());
                RedisContenders contenders = new RedisContenders(server.uri())) {
            return new Redis(contenders.version(), rows(contenders.connect(AMPLE, WINDOW), budget), null);
        } catch (IOException | ExecutionException | RuntimeException e) {
            return Redis.notMeasured("the measurement failed: " + e.getMessage());
        }
    }

    private static List<Redis.Row> rows(Map<String, Call> calls, Duration budget)
            throws InterruptedException, ExecutionException {
        record Entry(String name, Call call, List<Double> rates) {}
        Map<Integer, List<Entry>> byThreads = new LinkedHashMap<>();
        List<Redis.Row> rows = new ArrayList<>();
        for (int threads : THREADS) {
            byThreads.put(
                    threads,
                    calls.entrySet().stream()
                            .map(call -> new Entry(call.getKey(), call.getValue(), new ArrayList<>()))
                            .toList());
        }
        long sliceNanos = budget.toNanos() / ((long) THREADS.size() * calls.size() * (WARM_UP_ROUNDS + ROUNDS));
        ExecutorService pool = Executors.newFixedThreadPool(Collections.max(THREADS));
        Random random = new Random(1);
        try {
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                for (Map.Entry<Integer, List<Entry>> group : byThreads.entrySet()) {
                    List<Entry> order = new ArrayList<>(group.getValue());
                    Collections.shuffle(order, random);
                    for (Entry entry : order) {
                        double rate = rate(pool, entry.call(), group.getKey(), sliceNanos);
                        if (round >= 0) {
                            entry.rates().add(rate);
                        }
                    }
                }
            }
        } finally {
            pool.shutdownNow();
        }
        byThreads.forEach((threads, entries) ->
                entries.forEach(entry -> rows.add(new Redis.Row(entry.name(), threads, List.copyOf(entry.rates())))));
        return rows;
    }

    /** Calls per second in one slice, with every thread waiting for each reply as a request thread would. */
    private static double rate(ExecutorService pool, Call call, int threads, long sliceNanos)
            throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        List<Callable<Long>> callers = IntStream.range(0, threads)
                .<Callable<Long>>mapToObj(thread -> () -> {
                    long count = 0;
                    do {
                        if (!call.make((int) ((count++ * threads + thread) % RedisContenders.KEYS))) {
                            throw new IllegalStateException("Redis did not allow a call");
                        }
                    } while (System.nanoTime() - start < sliceNanos);
                    return count;
                })
                .toList();
        long total = 0;
        for (Future<Long> count : pool.invokeAll(callers)) {
            total += count.get();
        }
        return total * 1e9 / (System.nanoTime() - start);
    }
}

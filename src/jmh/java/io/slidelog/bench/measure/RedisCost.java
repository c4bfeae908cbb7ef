package io.slidelog.bench.measure;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.ClientResources;
import io.slidelog.bench.results.Redis;
import io.slidelog.redis.Algorithm;
import io.slidelog.redis.RedisLimiter;
import io.slidelog.redis.WhenDown;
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
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/**
 * Measures what each Redis algorithm costs beyond a round trip, on a server of its own on loopback.
 *
 * <p>The baseline is {@code return 1}, with no key or argument. A limiter's connection is not API, so the baseline has
 * one of its own, set up in the same way and waited on in the same way.
 *
 * <p>What would make it lie: a refusal writes nothing and a fallback sends nothing, so every call here must be allowed
 * by Redis, or no figure is given. Windows are short, so that the log drops old entries as it would in service.
 * Contenders take turns in slices, in rotating order, since machines drift. A real network adds the same to all, so
 * loopback shows the ratio at its worst.
 */
public final class RedisCost {
    private static final List<Integer> THREADS = List.of(1, 8);
    private static final int ROUNDS = 10;
    private static final int WARM_UP_ROUNDS = 10;
    private static final int KEYS = 100;
    private static final long AMPLE = 1_000_000_000;
    private static final Duration WINDOW = Duration.ofMillis(20);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** One call, which says whether Redis allowed it. */
    private interface Call {
        boolean make(long key) throws InterruptedException, ExecutionException, TimeoutException;
    }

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
        try (RedisProcess server = RedisProcess.start(program.get())) {
            return measure(server.uri(), budget);
        } catch (IOException | ExecutionException | RedisException e) {
            return Redis.notMeasured("the measurement failed: " + e.getMessage());
        }
    }

    private static Redis measure(String uri, Duration budget) throws InterruptedException, ExecutionException {
        ClientResources resources = ClientResources.builder()
                .commandLatencyRecorder(CommandLatencyRecorder.disabled())
                .build();
        List<RedisLimiter> limiters = new ArrayList<>();
        try (RedisClient client = RedisClient.create(resources, uri)) {
            client.setOptions(ClientOptions.builder()
                    .autoReconnect(false)
                    .timeoutOptions(
                            TimeoutOptions.builder().timeoutCommands(false).build())
                    .build());
            StatefulRedisConnection<String, String> connection = client.connect(StringCodec.ASCII);
            String digest = connection.sync().scriptLoad("return 1");
            Map<String, Call> calls = new LinkedHashMap<>();
            calls.put(
                    Redis.BASELINE,
                    key -> connection
                            .async()
                            .<Boolean>evalsha(digest, ScriptOutputType.BOOLEAN)
                            .get(TIMEOUT.toNanos(), TimeUnit.NANOSECONDS));
            for (Algorithm algorithm : Algorithm.values()) {
                RedisLimiter limiter = limiter(uri, algorithm);
                limiters.add(limiter);
                calls.put(algorithm.name().toLowerCase(Locale.ROOT).replace('_', '-'), limiter::tryAcquire);
            }
            return new Redis(version(connection), rows(calls, budget), null);
        } finally {
            limiters.forEach(RedisLimiter::close);
            resources.shutdown(0, 1, TimeUnit.SECONDS).get();
        }
    }

    private static RedisLimiter limiter(String uri, Algorithm algorithm) {
        RedisLimiter.Builder builder = RedisLimiter.builder()
                .uri(uri)
                .algorithm(algorithm)
                .timeout(TIMEOUT)
                .whenDown(WhenDown.REFUSE);
        // A slow refill, since a bucket that is full again expires and would never be read.
        return algorithm == Algorithm.TOKEN_BUCKET
                ? builder.limit(7, Duration.ofSeconds(1)).burst(AMPLE).build()
                : builder.limit(AMPLE, WINDOW).build();
    }

    private static String version(StatefulRedisConnection<String, String> connection) {
        return connection
                .sync()
                .info("server")
                .lines()
                .filter(line -> line.startsWith("redis_version:"))
                .map(line -> line.substring(line.indexOf(':') + 1))
                .findFirst()
                .orElse("unknown");
    }

    private static List<Redis.Row> rows(Map<String, Call> calls, Duration budget)
            throws InterruptedException, ExecutionException {
        record Cell(String name, Call call, int threads, List<Double> rates) {}
        List<Cell> cells = new ArrayList<>();
        for (int threads : THREADS) {
            calls.forEach((name, call) -> cells.add(new Cell(name, call, threads, new ArrayList<>())));
        }
        long sliceNanos = budget.toNanos() / ((long) cells.size() * (WARM_UP_ROUNDS + ROUNDS));
        ExecutorService pool = Executors.newFixedThreadPool(Collections.max(THREADS));
        try {
            List<Cell> order = new ArrayList<>(cells);
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                for (Cell cell : order) {
                    double rate = rate(pool, cell.call(), cell.threads(), sliceNanos);
                    if (round >= 0) {
                        cell.rates().add(rate);
                    }
                }
                Collections.rotate(order, 1);
            }
        } finally {
            pool.shutdownNow();
        }
        return cells.stream()
                .map(cell -> new Redis.Row(cell.name(), cell.threads(), List.copyOf(cell.rates())))
                .toList();
    }

    /** Calls per second in one slice, with every thread waiting for each reply as a request thread would. */
    private static double rate(ExecutorService pool, Call call, int threads, long sliceNanos)
            throws InterruptedException, ExecutionException {
        long start = System.nanoTime();
        List<Callable<Long>> callers = IntStream.range(0, threads)
                .<Callable<Long>>mapToObj(thread -> () -> {
                    long count = 0;
                    do {
                        if (!call.make((count++ * threads + thread) % KEYS)) {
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

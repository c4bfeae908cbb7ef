package io.slidelog.bench.measure;

import io.github.bucket4j.Bucket;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.ExpirationAfterWriteStrategy;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.redis.lettuce.Bucket4jLettuce;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.codec.RedisCodec;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.metrics.CommandLatencyRecorder;
import io.lettuce.core.resource.ClientResources;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Redis;
import io.slidelog.redis.Algorithm;
import io.slidelog.redis.RedisLimiter;
import io.slidelog.redis.WhenDown;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.redisson.Redisson;
import org.redisson.api.RRateLimiter;
import org.redisson.api.RateType;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;

/**
 * Sets up what {@link RedisCost} measures. Each is asked the same question: may this key have one permit, yes or no?
 *
 * <p>A peer gets the limit of our algorithm of the same kind: Bucket4j is a token bucket, and Redisson a sliding log. Both
 * want an object for each key, and Redisson a call to store each key's limit. That is done here, off the clock, though a
 * service would pay for it whenever a client is new.
 */
final class RedisContenders implements AutoCloseable {
    /** A multiple of every thread count, so that no two threads share a key and Bucket4j never has to retry. */
    static final int KEYS = 96;

    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Duration SECOND = Duration.ofSeconds(1);

    /** Redisson tells of each pool that it opens. A logger forgets its level unless somebody holds it. */
    private static final Logger REDISSON_LOG = Logger.getLogger("org.redisson");

    /** One call with a key below {@link #KEYS}, which says whether Redis allowed it. */
    interface Call {
        boolean make(int key) throws InterruptedException, ExecutionException, TimeoutException;
    }

    private final Deque<Runnable> closing = new ArrayDeque<>();
    private final String uri;
    private final ClientResources resources = ClientResources.builder()
            .commandLatencyRecorder(CommandLatencyRecorder.disabled())
            .build();

    RedisContenders(String uri) {
        this.uri = uri;
        closing.push(() -> resources.shutdown(0, 1, TimeUnit.SECONDS).awaitUninterruptibly());
    }

    /**
     * Connects them all, and returns them by name. Logs and windows allow {@code permits} per {@code window}. Buckets hold
     * as many, and refill slowly, since a bucket that is full again expires and would never be read.
     */
    Map<String, Call> connect(long permits, Duration window) {
        Map<String, Call> calls = new LinkedHashMap<>();
        calls.put(Redis.BASELINE, baseline());
        for (Algorithm algorithm : Algorithm.values()) {
            calls.put(Names.of(algorithm), ours(algorithm, permits, window));
        }
        calls.put(Redis.BUCKET4J, bucket4j(permits));
        calls.put(Redis.REDISSON, redisson(permits, window));
        return calls;
    }

    /** The server's version. */
    String version() {
        try (StatefulRedisConnection<String, String> connection = lettuce().connect()) {
            return connection.sync().info("server").replaceFirst("(?s).*redis_version:(\\S+).*", "$1");
        }
    }

    /** {@code return 1}, on a connection that is set up and waited on as a limiter's is. */
    private Call baseline() {
        RedisClient client = lettuce();
        client.setOptions(ClientOptions.builder()
                .autoReconnect(false)
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .build());
        StatefulRedisConnection<String, String> connection = client.connect(StringCodec.ASCII);
        String digest = connection.sync().scriptLoad("return 1");
        return key -> connection
                .async()
                .<Boolean>evalsha(digest, ScriptOutputType.BOOLEAN)
                .get(TIMEOUT.toNanos(), TimeUnit.NANOSECONDS);
    }

    private Call ours(Algorithm algorithm, long permits, Duration window) {
        RedisLimiter.Builder builder = RedisLimiter.builder()
                .uri(uri)
                .algorithm(algorithm)
                .timeout(TIMEOUT)
                .whenDown(WhenDown.REFUSE);
        RedisLimiter limiter = algorithm == Algorithm.TOKEN_BUCKET
                ? builder.limit(1, SECOND).burst(permits).build()
                : builder.limit(permits, window).build();
        closing.push(limiter::close);
        return limiter::tryAcquire;
    }

    /** As in Bucket4j's manual: one shared connection, and keys that expire once their bucket is full again. */
    private Call bucket4j(long permits) {
        ProxyManager<String> manager = Bucket4jLettuce.casBasedBuilder(
                        lettuce().connect(RedisCodec.of(StringCodec.UTF8, ByteArrayCodec.INSTANCE)))
                .expirationAfterWrite(
                        ExpirationAfterWriteStrategy.basedOnTimeForRefillingBucketUpToMax(Duration.ofSeconds(10)))
                .requestTimeout(TIMEOUT)
                .build();
        BucketConfiguration configuration = BucketConfiguration.builder()
                .addLimit(limit -> limit.capacity(permits).refillGreedy(1, SECOND))
                .build();
        Bucket[] buckets = new Bucket[KEYS];
        Arrays.setAll(buckets, key -> manager.getProxy("bucket4j:" + key, () -> configuration));
        return key -> buckets[key].tryConsume(1);
    }

    /** With Redisson's defaults, which are a pool of connections and keys that never expire. */
    private Call redisson(long permits, Duration window) {
        REDISSON_LOG.setLevel(Level.WARNING);
        Config config = new Config();
        config.useSingleServer().setAddress(uri).setTimeout((int) TIMEOUT.toMillis());
        RedissonClient client = Redisson.create(config);
        closing.push(() -> client.shutdown(0, 1, TimeUnit.SECONDS));
        RRateLimiter[] limiters = new RRateLimiter[KEYS];
        for (int key = 0; key < KEYS; key++) {
            limiters[key] = client.getRateLimiter("redisson:" + key);
            limiters[key].trySetRate(RateType.OVERALL, permits, window);
        }
        return key -> limiters[key].tryAcquire();
    }

    private RedisClient lettuce() {
        RedisClient client = RedisClient.create(resources, uri);
        closing.push(client::close);
        return client;
    }

    @Override
    public void close() {
        closing.forEach(Runnable::run);
    }
}

package io.slidelog.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.RateLimiterContract;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every algorithm keeps the contract of the local limiters, on one server and on a cluster. */
@ParameterizedClass(name = "{0}, cluster: {1}")
@MethodSource("setUps")
class RedisContractTest extends RateLimiterContract {
    private static RedisServer server;
    private static RedisCluster cluster;

    @Parameter(0)
    Algorithm algorithm;

    @Parameter(1)
    boolean clustered;

    private final List<RedisLimiter> created = new ArrayList<>();

    static Stream<Arguments> setUps() {
        return Stream.of(false, true)
                .flatMap(clustered -> Stream.of(Algorithm.values()).map(one -> Arguments.of(one, clustered)));
    }

    @BeforeAll
    static void start() throws Exception {
        server = RedisServer.start();
        cluster = RedisCluster.start();
    }

    @AfterAll
    static void stop() {
        if (server != null) {
            server.close();
        }
        if (cluster != null) {
            cluster.close();
        }
    }

    @Override
    protected RateLimiter create(List<Limit> limits) {
        RedisLimiter.Builder builder =
                Fixtures.fresh(clustered ? cluster.uri() : server.uri()).algorithm(algorithm);
        limits.forEach(builder::limit);
        RedisLimiter limiter = builder.build();
        created.add(limiter);
        return limiter;
    }

    @AfterEach
    void redisGaveEveryAnswer() {
        assertThat(created).allMatch(limiter -> limiter.isShared() && limiter.fallbackCount() == 0);
    }
}

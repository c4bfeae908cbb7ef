package io.slidelog.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Needs valkey-server 9 or later on the PATH, and is skipped without it. */
@Tag("long")
class ValkeyTest {
    @Test
    void aClusterKeepsTheDatabaseOnEveryNode() throws Exception {
        Path valkey = Tools.require("valkey-server");
        try (RedisCluster cluster = RedisCluster.start((node, options) -> {
            options.addAll(List.of("--cluster-databases", "4"));
            return RedisServer.start(valkey, options.toArray(String[]::new));
        })) {
            long allowed = 0;
            for (RedisServer seed : cluster.nodes) {
                try (RedisLimiter limiter =
                        Fixtures.shared(seed.uri() + "/2", "app", "3/1h").build()) {
                    limiter.hold(0, 1).cancel();
                    allowed += LongStream.range(0, 90)
                            .filter(i -> limiter.tryAcquire(i % 30))
                            .count();
                    limiter.changeLimits(Fixtures.limits("3/1d"));
                    assertThat(limiter.fallbackCount()).isZero();
                }
            }
            assertThat(allowed).isEqualTo(90);
            for (RedisServer node : cluster.nodes) {
                assertThat(node.commands().dbsize()).isZero();
                node.commands().select(2);
                assertThat(node.commands().keys("*"))
                        .isNotEmpty()
                        .allMatch(key -> node.commands().ttl(key) > 80_000);
            }
        }
    }
}

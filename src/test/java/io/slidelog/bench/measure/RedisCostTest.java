package io.slidelog.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.Tools;
import io.slidelog.bench.results.Redis;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class RedisCostTest {
    @Test
    void measuresEveryAlgorithmBesideTheBaselineAndLeavesNoServer() throws Exception {
        Tools.require("redis-server");
        List<ProcessHandle> before = ProcessHandle.current().children().toList();

        Redis cost = RedisCost.measure(Duration.ofMillis(300));

        assertThat(cost.reason()).isNull();
        assertThat(cost.version()).matches("\\d+\\.\\d+\\.\\d+");
        for (int threads : new int[] {1, 8}) {
            assertThat(cost.rows().stream()
                            .filter(row -> row.threads() == threads)
                            .map(Redis.Row::name))
                    .containsExactly(Redis.BASELINE, "sliding-log", "fixed-window", "token-bucket");
        }
        assertThat(cost.rows())
                .allSatisfy(row -> assertThat(row.callsPerSecond()).hasSize(10).allMatch(rate -> rate > 0));
        assertThat(ProcessHandle.current().children().toList()).isSubsetOf(before);
    }
}

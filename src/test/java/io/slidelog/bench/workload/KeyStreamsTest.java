package io.slidelog.bench.workload;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.agrona.collections.Hashing;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class KeyStreamsTest {
    private static final int REQUESTS = 50_000;
    private static final long[] TRACE = {5, 5, 9};

    private static long[] keys(long seed, Workload workload) {
        return new KeyStreams(seed, TRACE).keys(workload, REQUESTS, 7_000);
    }

    @ParameterizedTest
    @EnumSource(names = {"UNIFORM", "ZIPF", "HOT", "CHURN", "CYCLE"})
    void theSeedAloneDecidesTheAddresses(Workload workload) {
        assertThat(keys(1, workload)).isEqualTo(keys(1, workload)).isNotEqualTo(keys(2, workload));
        assertThat(Arrays.stream(keys(1, workload)).allMatch(key -> key >>> 32 == 0))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "UNIFORM, 49990, 50000",
        "ZIPF, 13000, 17000",
        "HOT, 1, 1",
        "HOT_OPEN, 1, 1",
        "CHURN, 21000, 23000",
        "CYCLE, 7000, 7000",
        "SEQUENTIAL, 50000, 50000",
        "HIGH_BITS, 50000, 50000",
        "COLLIDING, 50000, 50000"
    })
    void hasTheClientsThatItStates(Workload workload, int fewest, int most) {
        assertThat(KeyStreams.distinct(keys(1, workload))).isBetween(fewest, most);
    }

    @Test
    void returningIsUniformAgain() {
        assertThat(keys(1, Workload.RETURNING)).isEqualTo(keys(1, Workload.UNIFORM));
    }

    @Test
    void aShortTraceRepeatsWithNewClients() {
        long[] keys = new KeyStreams(1, TRACE).keys(Workload.TRACE, 6, 0);
        assertThat(keys).startsWith(TRACE);
        assertThat(keys[3]).isEqualTo(keys[4]);
        assertThat(KeyStreams.distinct(keys)).isEqualTo(4);
    }

    @Test
    void collidingKeysCollideInRealLibraries() {
        long[] keys = keys(1, Workload.COLLIDING);
        assertThat(Arrays.stream(keys).filter(key -> Long.hashCode(key) == 0).count())
                .isEqualTo(REQUESTS / 5);
        assertThat(Arrays.stream(keys).filter(key -> Hashing.hash(key) == 0).count())
                .isEqualTo(REQUESTS / 5);
    }
}

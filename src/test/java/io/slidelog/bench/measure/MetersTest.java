package io.slidelog.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.slidelog.Limit;
import io.slidelog.bench.contender.Entrant;
import io.slidelog.bench.contender.Registry;
import io.slidelog.bench.contender.Setup;
import io.slidelog.bench.contender.Subject;
import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Cell.Dispatch;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Latency;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.Pause;
import io.slidelog.bench.results.Timing;
import io.slidelog.bench.workload.KeyStreams;
import io.slidelog.bench.workload.Workload;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openjdk.jmh.runner.RunnerException;

/** Each meter against limiters whose right figures are known. */
class MetersTest {
    private static final Limit LIMIT = new Limit(10, Duration.ofMinutes(1));
    private static final Limit SHORT = new Limit(10, Duration.ofMillis(50));
    private static final long STALL_NANOS = 100_000_000;

    private static Entrant of(Function<Setup, Subject> factory) {
        return new Entrant("test", Contender.Kind.USER, Contender.Promise.NONE, "", "", "", factory);
    }

    private static Entrant builtIn(String id) {
        return Registry.builtIn().stream()
                .filter(entrant -> entrant.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    private static Trial trial(
            Entrant entrant,
            Workload workload,
            Dispatch dispatch,
            int threads,
            int requests,
            Limit limit,
            Effort effort) {
        Step step = new Step(Measure.TIME, Cells.cell(workload, dispatch, threads, requests, requests, limit), effort);
        return new Trial(entrant, step, new KeyStreams(1, new long[0]));
    }

    private static Trial sequential(Entrant entrant, int requests, double seconds) {
        return trial(entrant, Workload.SEQUENTIAL, Dispatch.DIRECT, 1, requests, LIMIT, Effort.of(0, seconds));
    }

    private static Audit audit(Entrant entrant, int threads) {
        try (Trial trial = trial(entrant, Workload.HOT, Dispatch.DIRECT, threads, 1, SHORT, Effort.of(0, 0))) {
            return Auditor.measure(trial);
        }
    }

    private static Entrant stallingAt(long stalledKey) {
        return of(setup -> key -> {
            for (long start = System.nanoTime(); key == stalledKey && System.nanoTime() - start < STALL_NANOS; ) {
                LockSupport.parkNanos(STALL_NANOS / 100);
            }
            return true;
        });
    }

    private static Entrant retaining(int bytesPerKey) {
        return of(setup -> {
            Map<Long, byte[]> kept = new ConcurrentHashMap<>();
            return key -> kept.computeIfAbsent(key, k -> new byte[bytesPerKey]).length > 0;
        });
    }

    @ParameterizedTest
    @EnumSource
    void everyDispatchMakesEachRequestOnceAndPassesOnAFailure(Dispatch dispatch) {
        assumeTrue(dispatch != Dispatch.VIRTUAL || Runtime.version().feature() >= 21);
        AtomicIntegerArray calls = new AtomicIntegerArray(2_500);
        Entrant counting = of(setup -> key -> calls.incrementAndGet((int) key) == 1 && key % 2 == 0);
        try (Trial trial = trial(counting, Workload.SEQUENTIAL, dispatch, 3, 2_500, LIMIT, Effort.of(0, 0))) {
            assertThat(trial.run(trial.create(), trial.chunks)).isEqualTo(1_250);
            assertThat(calls).containsOnly(1);
            assertThatThrownBy(() -> trial.run(key -> 1 / (key - 1_234) > 0, trial.chunks))
                    .hasRootCauseInstanceOf(ArithmeticException.class);
        }
    }

    @ParameterizedTest
    @CsvSource({"HOT, 10", "RETURNING, 0"})
    void everySampleStartsFromTheStatedState(Workload workload, long admitted) throws RunnerException {
        System.setProperty("jmh.ignoreLock", "true");
        Limit limit = workload == Workload.HOT ? LIMIT : new Limit(1, Duration.ofHours(1));
        try (Trial trial = trial(
                builtIn("lock-free"),
                workload,
                Dispatch.DIRECT,
                2,
                500,
                limit,
                Effort.of(0, 0).sampling(0, 3))) {
            assertThat(PassBenchmark.measure(trial).samples())
                    .extracting(Timing.Sample::admitted)
                    .containsExactly(admitted, admitted, admitted);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void theAuditClearsAnExactLimiter(int threads) {
        Audit audit = audit(builtIn("hash-locked"), threads);
        assertThat(audit.overAdmissions()).isZero();
        assertThat(audit.earlyRefusals()).isZero();
        assertThat(audit.admitted()).isPositive().isLessThan(audit.requests());
    }

    @Test
    void theAuditCatchesALimitThatIsOffByOne() {
        Function<Integer, Entrant> offBy = more -> of(setup -> builtIn("hash-locked")
                .factory()
                .apply(new Setup(new Limit(SHORT.permits() + more, SHORT.window()), 1, false)));
        Audit over = audit(offBy.apply(1), 1);
        assertThat(over.overAdmissions()).isPositive();
        assertThat(over.mostInWindow()).isEqualTo(SHORT.permits() + 1);
        assertThat(audit(offBy.apply(-1), 1).earlyRefusals()).isPositive();
    }

    @Test
    void oneStallCountsAgainstEveryRequestThatItDelays() {
        // The stall covers half the timetable, so over a tenth of all requests wait for more than half of it.
        try (Trial trial = sequential(stallingAt(1_500), 4_000, 0.2)) {
            Latency latency = LatencyMeter.measure(trial);
            assertThat(latency.requests()).isEqualTo(4_000);
            assertThat(latency.p90()).isGreaterThan(STALL_NANOS / 2);
        }
    }

    @Test
    void aStallIsTheLongestPause() {
        try (Trial trial = sequential(stallingAt(1_500), 2_000, 0)) {
            Pause pause = PauseMeter.measure(trial);
            assertThat(pause.longestNanos()).isGreaterThanOrEqualTo(STALL_NANOS);
        }
    }

    @Test
    void memoryIsWhatIsRetained() {
        try (Trial trial = sequential(retaining(10_000), 5_000, 0.01)) {
            Memory memory = MemoryMeter.measure(trial);
            assertThat(memory.idleKeys()).isEqualTo(5_000);
            assertThat(memory.idleBytesPerKey()).isCloseTo(10_080, within(1_000.0));
        }
    }

    @Test
    void keysThatCannotFitAreFoundOutWithoutTrying() {
        try (Trial trial = sequential(retaining(1 << 18), 1_000_000, 0)) {
            assertThatThrownBy(() -> HeapFit.require(trial))
                    .isInstanceOf(NotMeasured.class)
                    .hasMessageContaining("1,000,000 keys would take");
        }
    }

    @Test
    void aPassThatWillTakeTooLongIsGivenUp() {
        Effort effort = Effort.of(0, 0).withPatience(0.4);
        try (Trial trial = trial(stallingAt(0), Workload.SEQUENTIAL, Dispatch.DIRECT, 1, 50_000, LIMIT, effort)) {
            assertThatThrownBy(() -> trial.run(trial.create(), trial.chunks)).hasRootCauseInstanceOf(NotMeasured.class);
        }
    }

    @Test
    void stacksLoseThePoolTheKernelsDetailAndThisMachinesPaths() {
        String collapsed = """
                Thread.run;Pass.admit;A$$Lambda$7.0x00007f.apply;read_[k];spin_[k] 2
                Worker.run;Pass.admit;A$$Lambda$9.0x00008e.apply;write_[k] 3
                /opt/jdk/lib/libjvm.so;G1Copy 4
                """;
        assertThat(Stacks.parse(collapsed, false).collapsed())
                .isEqualTo("Pass.admit;A$$Lambda.apply;kernel_[k] 5\nlibjvm.so;G1Copy 4\n");
        assertThat(Stacks.parse(collapsed, true).samples()).isEqualTo(5);
    }
}

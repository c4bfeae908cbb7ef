package io.slidelog.bench.measure;

import io.slidelog.Limit;
import io.slidelog.bench.contender.Subject;
import io.slidelog.bench.results.Memory;
import java.time.Duration;
import java.util.Arrays;

/** Retained bytes, as the growth of all reachable objects, and allocation on warm keys. The cell's keys are distinct. */
final class MemoryMeter {
    private static final int EMPTY_LIMITERS = 32;
    private static final int FULL_KEYS = 10_000;
    private static final int MAX_PERMITS = 1_000_000;
    private static final int WARM_KEYS = 8;
    private static final int WARM_PERMITS = 100;

    private MemoryMeter() {}

    static Memory measure(Trial trial) {
        long permits = trial.cell.permits();
        if (permits > MAX_PERMITS) {
            throw new NotMeasured("filling a key takes too long above a limit of " + MAX_PERMITS);
        }
        // First, so that the classes it loads are not counted as retained.
        double warm = allocatedPerWarmCall(trial);
        int fitting = HeapFit.keysThatFit(trial);
        long[][] idle = trial.first(fitting < trial.cell.keys() ? fitting / Pass.CHUNK : trial.chunks.length);
        int idleKeys = Arrays.stream(idle).mapToInt(chunk -> chunk.length).sum();
        long fullKeys = Math.max(1, Math.min(FULL_KEYS, idleKeys / permits));
        long[] keys = Arrays.stream(idle)
                .flatMapToLong(Arrays::stream)
                .limit(fullKeys)
                .toArray();
        long[][] full = new long[(int) permits][];
        Arrays.fill(full, keys);
        Jvm.liveBytes(); // the first reading leaves its own machinery behind
        double perFullKey = (double) retained(trial, full) / fullKeys;
        return new Memory(
                trial.contender,
                emptyBytes(trial),
                idleKeys,
                (double) retained(trial, idle) / idleKeys,
                perFullKey,
                perFullKey / permits,
                warm);
    }

    private static long emptyBytes(Trial trial) {
        Subject[] subjects = new Subject[EMPTY_LIMITERS];
        long before = Jvm.liveBytes();
        Arrays.setAll(subjects, i -> trial.create());
        long bytes = Jvm.liveBytes() - before;
        Arrays.stream(subjects).forEach(Subject::close);
        return Math.max(0, bytes / EMPTY_LIMITERS);
    }

    /** What these requests add to an empty limiter. */
    private static long retained(Trial trial, long[][] chunks) {
        try (Subject subject = trial.create()) {
            long before = Jvm.liveBytes();
            Pass pass = trial.pass(subject, chunks);
            for (int index = 0; index < chunks.length; index++) {
                for (long key : pass.chunk(index)) {
                    subject.tryAcquire(key);
                }
            }
            return Math.max(0, Jvm.liveBytesWith(subject, chunks) - before);
        }
    }

    /** A few keys kept at their limit across several short windows, so that calls are both allowed and refused. */
    private static double allocatedPerWarmCall(Trial trial) {
        long nanos = Effort.nanos(trial.effort.seconds());
        long[] keys = new long[Pass.CHUNK];
        Arrays.setAll(keys, i -> trial.chunks[0][i % Math.min(WARM_KEYS, trial.chunks[0].length)]);
        try (Subject subject = trial.create(new Limit(WARM_PERMITS, Duration.ofNanos(nanos / 3)))) {
            callFor(subject, keys, Effort.nanos(trial.effort.warmUpSeconds()));
            long before = Jvm.allocatedByThisThread();
            long calls = callFor(subject, keys, nanos);
            return (double) (Jvm.allocatedByThisThread() - before) / calls;
        }
    }

    private static long callFor(Subject subject, long[] keys, long nanos) {
        long end = System.nanoTime() + nanos;
        long calls = 0;
        do {
            for (long key : keys) {
                subject.tryAcquire(key);
            }
            calls += keys.length;
        } while (System.nanoTime() - end < 0);
        return calls;
    }
}

package io.slidelog.bench.measure;

import io.slidelog.Limit;
import io.slidelog.bench.contender.Entrant;
import io.slidelog.bench.contender.Setup;
import io.slidelog.bench.contender.Subject;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.workload.KeyStreams;
import io.slidelog.bench.workload.Workload;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A contender in a cell: its keys, made in advance, its threads, and limiters in the cell's starting state. */
final class Trial implements AutoCloseable {
    private static final int FIRST_WARM_UP_CHUNKS = 20;
    private static final long QUIET_COMPILER_MILLIS = 25;
    private static final long LONGEST_SETTLING_NANOS = TimeUnit.SECONDS.toNanos(4);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    final String contender;
    final Cell cell;
    final Effort effort;
    final Limit limit;
    final Dispatcher dispatcher;
    final long[][] chunks;
    private final Entrant entrant;
    private final Workload workload;

    Trial(Entrant entrant, Step step, KeyStreams streams) {
        this.entrant = entrant;
        contender = entrant.id();
        cell = step.cell();
        effort = step.effort();
        workload = Cells.workload(cell);
        limit = new Limit(cell.permits(), Duration.ofNanos(cell.windowNanos()));
        chunks = chunked(streams.keys(workload, cell.requests(), cell.keys()));
        dispatcher = new Dispatcher(cell.dispatch(), cell.threads());
    }

    private static long[][] chunked(long[] keys) {
        long[][] chunks = new long[(keys.length + Pass.CHUNK - 1) / Pass.CHUNK][];
        Arrays.setAll(
                chunks, i -> Arrays.copyOfRange(keys, i * Pass.CHUNK, Math.min(keys.length, (i + 1) * Pass.CHUNK)));
        return chunks;
    }

    /** The first {@code count} chunks, or all if there are fewer. */
    long[][] first(long count) {
        return Arrays.copyOf(chunks, (int) Math.max(1, Math.min(chunks.length, count)));
    }

    Subject create() {
        return create(limit);
    }

    /** A new, empty limiter. */
    Subject create(Limit limit) {
        try {
            return entrant.factory().apply(new Setup(limit, cell.keys(), workload == Workload.CHURN));
        } catch (IllegalArgumentException e) {
            throw new NotMeasured("it cannot keep a limit of " + limit + ": " + e.getMessage());
        }
    }

    /** A limiter in the starting state for these chunks, with no garbage from before and the compiler at rest. */
    Subject prepare(long[][] chunks) {
        Subject subject = build(chunks);
        awaitCompiler();
        return subject;
    }

    private Subject build(long[][] chunks) {
        Subject subject = create();
        if (workload == Workload.RETURNING) {
            run(subject, chunks);
        }
        System.gc();
        return subject;
    }

    /** The work that a sample times. Returns how many requests were allowed. */
    long run(Subject subject, long[][] chunks) {
        long admitted = dispatcher.run(pass(subject, chunks));
        if (workload == Workload.CHURN) {
            subject.evictExpired();
        }
        return admitted;
    }

    Pass pass(Subject subject, long[][] chunks) {
        return new Pass(subject, chunks, effort.patienceSeconds());
    }

    /**
     * Repeats the sampled work for the warm-up's time, and on until a pass gives the compiler nothing more to do: with
     * every core busy, it can need many times as long. A slow contender gets shorter passes.
     */
    void warmUp() {
        long begin = System.nanoTime();
        long nanos = Effort.nanos(effort.warmUpSeconds());
        boolean owesWholePass = effort.wholeWarmUp();
        long count = FIRST_WARM_UP_CHUNKS;
        while (true) {
            long[][] part = first(count);
            long compiledBefore = Jvm.compilerMillis();
            long start = System.nanoTime();
            try (Subject subject = build(part)) {
                run(subject, part);
            }
            long took = System.nanoTime() - start;
            awaitCompiler();
            long spent = System.nanoTime() - begin;
            boolean compiling = effort.settles()
                    && spent < LONGEST_SETTLING_NANOS
                    && Jvm.compilerMillis() - compiledBefore > QUIET_COMPILER_MILLIS;
            owesWholePass &= part.length < chunks.length;
            if (spent >= nanos && !compiling && !owesWholePass) {
                return;
            }
            count = owesWholePass ? chunks.length : part.length * (compiling ? nanos : nanos - spent) / took;
        }
    }

    private void awaitCompiler() {
        long start = System.nanoTime();
        while (effort.settles() && Jvm.isCompiling() && System.nanoTime() - start < LONGEST_SETTLING_NANOS) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    @Override
    public void close() {
        dispatcher.close();
    }
}

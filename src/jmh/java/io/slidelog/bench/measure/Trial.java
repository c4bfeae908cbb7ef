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

/** A contender in a cell: its keys, made in advance, its threads, and limiters in the cell's starting state. */
final class Trial implements AutoCloseable {
    private static final int FIRST_WARM_UP_CHUNKS = 20;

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

    /** A limiter in the starting state for these chunks, on a heap with no garbage from before. */
    Subject prepare(long[][] chunks) {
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

    /** Repeats the sampled work for the warm-up's time. A slow contender gets shorter passes, so that it keeps to it. */
    void warmUp() {
        long end = System.nanoTime() + Effort.nanos(effort.warmUpSeconds());
        boolean owesWholePass = effort.wholeWarmUp();
        long count = FIRST_WARM_UP_CHUNKS;
        long left;
        do {
            long[][] part = first(count);
            long start = System.nanoTime();
            try (Subject subject = prepare(part)) {
                run(subject, part);
            }
            long now = System.nanoTime();
            left = end - now;
            owesWholePass &= part.length < chunks.length;
            count = owesWholePass ? chunks.length : part.length * left / (now - start);
        } while (left > 0 || owesWholePass);
    }

    @Override
    public void close() {
        dispatcher.close();
    }
}

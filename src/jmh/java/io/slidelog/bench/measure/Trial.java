package io.slidelog.bench.measure;

import io.slidelog.Limit;
import io.slidelog.bench.contender.Entrant;
import io.slidelog.bench.contender.LimiterSpec;
import io.slidelog.bench.contender.Registry;
import io.slidelog.bench.contender.Subject;
import io.slidelog.bench.measure.Chunks.Chunk;
import io.slidelog.bench.plan.Cells;
import io.slidelog.bench.plan.Effort;
import io.slidelog.bench.plan.Measure;
import io.slidelog.bench.plan.Question;
import io.slidelog.bench.plan.Step;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Cell.Call;
import io.slidelog.bench.results.Cell.KeyType;
import io.slidelog.bench.workload.Traffic;
import io.slidelog.bench.workload.Workload;
import io.slidelog.bench.workload.Workload.Trait;
import io.slidelog.bench.workload.WorkloadKeys;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** A contender in a cell: its keys, made in advance, its threads, and limiters in the cell's starting state. */
final class Trial implements AutoCloseable {
    private static final int FIRST_WARM_UP_CHUNKS = 20;
    private static final long QUIET_COMPILER_MILLIS = 25;
    private static final long LONGEST_SETTLING_NANOS = TimeUnit.SECONDS.toNanos(4);
    private static final long SHORT_PASS_NANOS = TimeUnit.MILLISECONDS.toNanos(80);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);

    final String contender;
    final Cell cell;
    final Effort effort;
    final PassThreads threads;
    final Chunks chunks;
    private final Entrant entrant;
    private final Workload workload;

    Trial(Entrant entrant, Step step, Traffic traffic) {
        this.entrant = entrant;
        contender = entrant.id();
        cell = step.cell();
        effort = step.effort();
        workload = Workload.named(cell.workload());
        chunks = Chunks.of(traffic, cell.keyType());
        threads = new PassThreads(cell.dispatch(), cell.threads());
    }

    /** A built-in contender at the default limit and seed of {@code run}, with all names spelled as in its flags. */
    static Trial of(String contender, String workload, String call, String keyType, int threads, int requests) {
        Question question = new Question(
                Workload.named(workload),
                Call.valueOf(call.toUpperCase(Locale.ROOT)),
                KeyType.valueOf(keyType.toUpperCase(Locale.ROOT)));
        Traffic traffic = question.workload().traffic(new WorkloadKeys(42, new long[0]), requests, requests);
        Cell cell = Cells.of(
                question,
                Cell.Dispatch.DIRECT,
                threads,
                requests,
                traffic.distinctKeys(),
                List.of(Limit.parse("100/60s")));
        return new Trial(Registry.builtIn(contender), new Step(Measure.TIME, cell, Effort.of(0, 0)), traffic);
    }

    Chunks first(long count) {
        return chunks.first(count);
    }

    /** A new, empty limiter. */
    Subject create() {
        return create(new LimiterSpec(
                Cells.limits(cell),
                cell.call() == Call.TRY && cell.keyType() == KeyType.LONG,
                cell.keys(),
                workload.is(Trait.PRESIZED),
                workload.maxKeys(cell.requests()),
                workload.is(Trait.EVICTING)));
    }

    /** One for {@code tryAcquire} on {@code long} keys, whatever the cell asks for, which grows with its keys. */
    Subject createPlain(List<Limit> limits) {
        return create(new LimiterSpec(limits, true, cell.keys(), false, 0, false));
    }

    private Subject create(LimiterSpec spec) {
        try {
            return entrant.factory().apply(spec);
        } catch (IllegalArgumentException e) {
            String all = spec.limits().stream().map(Limit::toString).collect(Collectors.joining(" and "));
            throw new NotMeasured("it cannot keep a limit of " + all + ": " + e.getMessage());
        } catch (UnsupportedOperationException e) {
            throw new NotMeasured(Objects.requireNonNullElse(e.getMessage(), "it does not support this cell"));
        }
    }

    /** A limiter in the starting state for these chunks, with no garbage from before and the compiler at rest. */
    Subject prepare(Chunks chunks) {
        Subject subject = create();
        Runnable untimed = () -> threads.run(pass(subject, chunks.untimed()));
        untimed.run();
        rest();
        if (workload.is(Trait.IN_FLOW) && !chunks.untimed().isEmpty()) {
            long end = System.nanoTime() + cell.windowNanos();
            do {
                untimed.run();
            } while (System.nanoTime() - end < 0);
        }
        return subject;
    }

    /** The work that a sample times. Returns how many requests were allowed. */
    long run(Subject subject, Chunks chunks) {
        long admitted = threads.run(pass(subject, chunks.timed()));
        if (workload.is(Trait.EVICTING)) {
            subject.evictExpired();
        }
        return admitted;
    }

    Pass pass(Subject subject, List<Chunk> chunks) {
        return new Pass(subject, chunks, cell.call(), effort.patienceSeconds());
    }

    /**
     * Repeats the sampled work for the warm-up's time, and on until a pass gives the compiler nothing more to do: with
     * every core busy, it can need many times as long. A slow contender gets shorter passes.
     *
     * @return the nanoseconds that a whole pass would take at the pace of the last one
     */
    double warmUp() {
        requireCall();
        long begin = System.nanoTime();
        long nanos = Effort.nanos(effort.warmUpSeconds());
        int whole = chunks.timed().size();
        long count = FIRST_WARM_UP_CHUNKS;
        while (true) {
            Chunks part = chunks.shrunkTo(count);
            int size = part.timed().size();
            long compiledBefore = Jvm.compilerMillis();
            long start = System.nanoTime();
            long timed;
            try (Subject subject = create()) {
                threads.run(pass(subject, part.untimed()));
                long ready = System.nanoTime();
                run(subject, part);
                timed = System.nanoTime() - ready;
            }
            long took = System.nanoTime() - start;
            awaitCompiler();
            long spent = System.nanoTime() - begin;
            boolean compiling = effort.settles()
                    && spent < LONGEST_SETTLING_NANOS
                    && Jvm.compilerMillis() - compiledBefore > QUIET_COMPILER_MILLIS;
            if (spent < nanos || compiling) {
                count = size * Math.max(SHORT_PASS_NANOS, nanos - spent) / took;
            } else if (effort.wholeWarmUp() && size < whole) {
                count = whole;
            } else {
                warmUpInFlow();
                return (double) timed * whole / size;
            }
        }
    }

    /** In a short pass nothing has time to expire, so the code for that is compiled only by passes like the sampled ones. */
    private void warmUpInFlow() {
        long begin = System.nanoTime();
        boolean compiling = effort.settles() && workload.is(Trait.IN_FLOW);
        while (compiling && System.nanoTime() - begin < LONGEST_SETTLING_NANOS) {
            long compiledBefore = Jvm.compilerMillis();
            try (Subject subject = prepare(chunks)) {
                run(subject, chunks);
            }
            awaitCompiler();
            compiling = Jvm.compilerMillis() - compiledBefore > QUIET_COMPILER_MILLIS;
        }
    }

    private void requireCall() {
        if (cell.call() == Call.HOLD) {
            try (Subject subject = create()) {
                pass(subject, chunks.timed()).ask(chunks.timed().get(0), 0, 1);
            } catch (UnsupportedOperationException e) {
                throw new NotMeasured("it cannot give permits back");
            }
        }
    }

    /** Collects all garbage and waits for the compiler, after which this JVM has nothing to do in the background. */
    void rest() {
        System.gc();
        awaitCompiler();
    }

    private void awaitCompiler() {
        long start = System.nanoTime();
        while (effort.settles() && Jvm.isCompiling() && System.nanoTime() - start < LONGEST_SETTLING_NANOS) {
            LockSupport.parkNanos(POLL_NANOS);
        }
    }

    @Override
    public void close() {
        threads.close();
    }
}

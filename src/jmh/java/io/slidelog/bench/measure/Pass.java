package io.slidelog.bench.measure;

import io.slidelog.bench.contender.Subject;
import java.util.Locale;

/** One trip through some chunks of keys on one limiter. Threads share it. */
final class Pass {
    static final int CHUNK = 1_000;

    /** A pass's pace says little before this share of the patience has gone. */
    private static final int JUDGED_AFTER_ONE_IN = 8;

    final Subject subject;
    final long[][] chunks;
    private final long patienceNanos;
    private final long start = System.nanoTime();

    Pass(Subject subject, long[][] chunks, double patienceSeconds) {
        this.subject = subject;
        this.chunks = chunks;
        patienceNanos = Effort.nanos(patienceSeconds);
    }

    /** Hands out a chunk, after what is done between chunks. */
    long[] chunk(int index) {
        long elapsed = System.nanoTime() - start;
        if (elapsed > patienceNanos / JUDGED_AFTER_ONE_IN) {
            double projected = (double) elapsed * chunks.length / (index + 1);
            if (projected > patienceNanos) {
                throw new NotMeasured(String.format(
                        Locale.ROOT, "too slow: one pass was on course to take over %.0f s", patienceNanos / 1e9));
            }
        }
        subject.sweepIfDue();
        return chunks[index];
    }

    /** Decides a chunk on this thread, and returns how many were allowed. Flame graphs are rooted here. */
    int admit(int index, boolean[] answers) {
        return subject.admit(chunk(index), answers);
    }
}

package io.slidelog.bench.measure;

import io.slidelog.bench.contender.Subject;
import io.slidelog.bench.measure.AuditScore.Call;
import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Cell;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Sends the traffic that tells promises apart, on the real clock because not every library takes another.
 *
 * <p>Each key opens a window with one request, bursts just before and just after that window's edge, and then asks
 * steadily for twice its rate. Every thread follows the same timetable, so all of them meet on one key at a time.
 */
final class Auditor {
    /** How many windows the timetable spans. */
    private static final double WINDOWS = 2.2;

    private static final int KEYS = 32;
    private static final int TICKS_PER_WINDOW = 20;
    private static final int BEFORE_EDGE = 18;
    private static final int AFTER_EDGE = 22;
    private static final int WARM_UP_CALLS = 20_000;
    private static final long SPIN_NANOS = 300_000;

    private record Burst(long due, int key, long requests) {}

    private Auditor() {}

    static Audit measure(Trial trial) {
        Cell cell = trial.cell;
        try (Subject subject = trial.create()) {
            for (int i = 0; i < WARM_UP_CALLS; i++) {
                subject.tryAcquire(i % KEYS);
            }
        }
        List<Burst> timetable = timetable(cell.permits(), cell.windowNanos());
        List<List<List<Call>>> byThread;
        try (Subject subject = trial.create()) {
            long origin = System.nanoTime();
            byThread = trial.threads.onEachThread(thread -> follow(timetable, subject, origin));
        }
        AuditScore score = IntStream.range(0, KEYS)
                .mapToObj(key -> byThread.stream()
                        .flatMap(byKey -> byKey.get(key).stream())
                        .toList())
                .map(calls -> AuditScore.of(calls, cell.permits(), cell.windowNanos()))
                .reduce(AuditScore.NOTHING, AuditScore::and);
        return new Audit(
                trial.contender,
                cell.threads(),
                cell.permits(),
                cell.windowNanos(),
                score.requests(),
                score.admitted(),
                score.overAdmissions(),
                score.earlyRefusals(),
                score.mostInWindow());
    }

    private static List<Burst> timetable(long permits, long windowNanos) {
        long tick = windowNanos / TICKS_PER_WINDOW;
        List<Burst> bursts = new ArrayList<>();
        for (int key = 0; key < KEYS; key++) {
            long offset = tick * key / KEYS;
            bursts.add(new Burst(offset, key, 1));
            bursts.add(new Burst(offset + BEFORE_EDGE * tick, key, 2 * permits));
            bursts.add(new Burst(offset + AFTER_EDGE * tick, key, 2 * permits));
            for (int i = AFTER_EDGE + 1; i < WINDOWS * TICKS_PER_WINDOW; i++) {
                bursts.add(new Burst(offset + i * tick, key, Math.max(1, 2 * permits / TICKS_PER_WINDOW)));
            }
        }
        bursts.sort(Comparator.comparingLong(Burst::due));
        return bursts;
    }

    /** One thread's calls, by key. */
    private static List<List<Call>> follow(List<Burst> timetable, Subject subject, long origin) {
        List<List<Call>> byKey = IntStream.range(0, KEYS)
                .<List<Call>>mapToObj(key -> new ArrayList<>())
                .toList();
        for (Burst burst : timetable) {
            // Threads wake from a park too far apart to race, so they spin the last stretch.
            for (long wait; (wait = burst.due() - (System.nanoTime() - origin)) > 0; ) {
                if (wait > SPIN_NANOS) {
                    LockSupport.parkNanos(wait - SPIN_NANOS);
                }
            }
            for (long i = 0; i < burst.requests(); i++) {
                long start = System.nanoTime() - origin;
                boolean allowed = subject.tryAcquire(burst.key());
                byKey.get(burst.key()).add(new Call(start, System.nanoTime() - origin, allowed));
            }
        }
        return byKey;
    }
}

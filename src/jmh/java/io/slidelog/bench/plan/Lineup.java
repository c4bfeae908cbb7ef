package io.slidelog.bench.plan;

import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Cell.Call;
import io.slidelog.bench.results.Cell.Dispatch;
import io.slidelog.bench.results.Cell.KeyType;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Contender.Kind;
import io.slidelog.bench.workload.Workload;
import java.util.Set;

/**
 * Who takes part in which cell. This is fixed in advance, so that two runs with the same flags can be compared.
 *
 * <p>The slowest contenders would take most of a run's time to show the same thing in each cell. So, unless the plan
 * wants everybody, only the headline on the first JVM has them all. The other cells hold the default design and those
 * that it has to beat, and the service cell holds a few more.
 */
final class Lineup {
    /** Here to show why they are slow; nobody would deploy them. */
    static final Set<String> CLASSIC = Set.of("global-lock", "skip-list-racy", "skip-list-locked", "mpmc-queue");

    /** Those that a service is most likely to choose among. */
    private static final Set<String> LIKELY =
            Set.of("lock-free", "hash-locked", "token-bucket", "sliding-counter", "bucket4j", "guava");

    /** What is timed on every JVM with {@code tryAcquire}, besides the headline. */
    private static final Set<Workload> ON_EVERY_JVM =
            Set.of(Workload.REGULARS, Workload.WEB, Workload.STEADY, Workload.ZIPF);

    private final Plan plan;
    private final Cell headline;

    Lineup(Plan plan, Cell headline) {
        this.plan = plan;
        this.headline = headline;
    }

    boolean takesPart(Contender contender, Cell cell) {
        boolean plain = cell.call() == Call.TRY && cell.keyType() == KeyType.LONG;
        boolean belongs =
                switch (contender.kind()) {
                    case DESIGN, PEER, USER -> true;
                    case BATCHED ->
                        plain
                                && cell.sweep() == Cell.Sweep.NONE
                                && cell.dispatch() == Dispatch.DIRECT
                                && cell.workload().equals(headline.workload());
                    case FLOOR -> cell.call() != Call.HOLD && cell.sweep() != Cell.Sweep.LIMIT;
                    case HARNESS -> plain && cell.dispatch() != Dispatch.DIRECT;
                };
        return belongs
                && switch (cell.sweep()) {
                    case NONE -> plan.everybody() || cell.equals(headline) || matters(contender, cell);
                    case THREADS, KEYS, LIMIT -> true;
                    case PATTERN -> contender.id().equals("lock-free") || contender.kind() == Kind.USER;
                };
    }

    private boolean matters(Contender contender, Cell cell) {
        Question question = Cells.question(cell);
        if (cell.on(0).equals(headline) || question.equals(Question.SERVICE)) {
            return mightServe(contender);
        }
        Workload workload = question.workload();
        if (cell.jvm() > 0 && !(cell.call() == Call.TRY && ON_EVERY_JVM.contains(workload))) {
            return false;
        }
        boolean more = plan.preset() != Preset.STANDARD && cell.call() == Call.TRY;
        return switch (contender.id()) {
            case "lock-free", "hash-locked", "bucket4j", "no-op" -> true;
            case "token-bucket" -> more;
            case "sliding-counter" -> more && workload == Workload.REGULARS;
            case "guava" -> more && (workload == Workload.REGULARS || workload == Workload.RETURNING);
            case "resilience4j" -> workload == Workload.HOT_OPEN;
            case "floor" -> workload == Workload.PRESIZED;
            default -> contender.kind() == Kind.USER;
        };
    }

    private boolean mightServe(Contender contender) {
        return contender.kind() == Kind.USER
                || (plan.preset() == Preset.STANDARD
                        ? LIKELY.contains(contender.id())
                        : contender.kind().competes() && !CLASSIC.contains(contender.id()));
    }

    /** Whether its memory in use is measured, which takes as long as several timings. */
    boolean isWeighedInUse(Contender contender) {
        return plan.everybody() || plan.preset() == Preset.SMOKE || mightServe(contender);
    }

    /** Whether it gets flame graphs. The classic designs always do, since that is what they are here for. */
    boolean isProfiled(Contender contender) {
        return plan.everybody()
                || plan.preset() != Preset.STANDARD
                || mightServe(contender)
                || CLASSIC.contains(contender.id());
    }
}

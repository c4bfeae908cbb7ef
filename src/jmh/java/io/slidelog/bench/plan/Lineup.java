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
 * wants everybody, only the headline has them all. The service cell leaves out the classic designs, and the other cells
 * hold the default design and those that it has to beat.
 */
final class Lineup {
    /** Here to show why they are slow; nobody would deploy them. */
    static final Set<String> CLASSIC = Set.of("global-lock", "skip-list-racy", "skip-list-locked", "mpmc-queue");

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
                    case NONE -> plan.everybody() || cell.on(0).equals(headline) || matters(contender, cell);
                    case THREADS, KEYS, LIMIT -> true;
                    case PATTERN -> contender.id().equals("lock-free") || contender.kind() == Kind.USER;
                };
    }

    private boolean matters(Contender contender, Cell cell) {
        Question question = Cells.question(cell);
        if (question.equals(Question.SERVICE)) {
            return contender.kind().competes() && !CLASSIC.contains(contender.id());
        }
        Workload workload = question.workload();
        boolean extended = plan.preset() == Preset.EXTENDED && cell.call() == Call.TRY && workload != Workload.UNIFORM;
        return switch (contender.id()) {
            case "lock-free", "hash-locked", "bucket4j", "no-op" -> true;
            case "token-bucket" -> cell.call() == Call.TRY;
            case "sliding-counter", "guava" -> extended;
            case "resilience4j" -> workload == Workload.HOT_OPEN;
            case "floor" -> workload == Workload.PRESIZED;
            default -> contender.kind() == Kind.USER;
        };
    }
}

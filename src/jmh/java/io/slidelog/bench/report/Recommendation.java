package io.slidelog.bench.report;

import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Contender.Promise;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.Requirements;
import io.slidelog.bench.results.Requirements.Need;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rule, which exists only here: drop what breaks the promise asked for, apply the user's bounds, rank the rest, and
 * call a tie between the leader and whatever it does not clearly beat. The rule knows no contender by name.
 *
 * @param ranked what qualifies, best first
 * @param tied the winner alone, or all that tie, fastest first; empty if nothing qualifies
 * @param dropped why each other limiter is out, by its id
 */
record Recommendation(
        Cell cell, Need need, Priority priority, List<Timed> ranked, List<Timed> tied, Map<String, String> dropped) {

    static Recommendation of(Figures figures, Cell cell, Need need, Priority priority) {
        var ranked = new ArrayList<Timed>();
        var dropped = new LinkedHashMap<String, String>();
        for (Contender contender : figures.results().contenders()) {
            if (!contender.kind().competes()) {
                continue;
            }
            Optional<Timed> row = figures.timed(contender.id(), cell);
            Optional<String> objection = objection(figures, contender, need);
            if (objection.isPresent()) {
                dropped.put(contender.id(), objection.get());
            } else if (row.isEmpty()) {
                dropped.put(contender.id(), "not timed under these conditions");
            } else if (refusedItsWork(figures, row.get())) {
                dropped.put(
                        contender.id(),
                        "refuses early, and here admitted only "
                                + Words.percent(row.get().shareAdmitted()));
            } else if (priority.of(row.get(), figures).isEmpty()) {
                dropped.put(contender.id(), priority.label() + " was not measured");
            } else {
                ranked.add(row.get());
            }
        }
        ranked.sort(Comparator.comparing(row -> priority.of(row, figures).orElseThrow()));
        List<Timed> tied = ranked.stream()
                .filter(row -> !priority.beats(ranked.get(0), row, figures))
                .sorted(Comparator.comparingDouble(Timed::mean))
                .toList();
        return new Recommendation(cell, need, priority, ranked, tied, dropped);
    }

    /** The winner, or the fastest of those that tie. */
    Optional<Timed> pick() {
        return tied.stream().findFirst();
    }

    /** Why a limiter cannot be recommended, however fast it is. */
    static Optional<String> objection(Figures figures, Contender contender, Need need) {
        if (contender.promise() == Promise.NONE) {
            return Optional.of("racy or without a promise, so never recommended");
        }
        if (!need.isMetBy(contender.promise())) {
            return Optional.of("promises only '" + Words.promise(contender) + "'");
        }
        Requirements asked = figures.results().requirements();
        Optional<Double> idle = figures.memory(contender.id()).map(Memory::idleBytesPerKey);
        return figures.audits(contender.id()).stream()
                .flatMap(audit -> fault(contender.promise(), need, audit).stream())
                .findFirst()
                .or(() -> pastBound(Priority.IDLE_MEMORY, idle, asked.maxBytesPerKey()))
                .or(() -> pastBound(Priority.LATENCY, figures.p99(contender.id()), asked.maxP99Nanos()));
    }

    /**
     * Refusing is cheap, so a limiter must not win by turning away what the limit allows. A low share alone does not show
     * that, since less time passes, and so fewer permits come back, in a faster run.
     */
    private static boolean refusedItsWork(Figures figures, Timed row) {
        return figures.didOtherWork(row)
                && row.shareAdmitted() < figures.yardstick(row.timing().cell()).shareAdmitted()
                && figures.audits(row.id()).stream().anyMatch(audit -> audit.earlyRefusals() > 0);
    }

    /** Whether an audit disproved what the contender itself promises. */
    static boolean brokePromise(Promise promise, Audit audit) {
        return promise != Promise.NONE
                && fault(promise, promise == Promise.EXACT ? Need.EXACT : Need.APPROXIMATE, audit)
                        .isPresent();
    }

    private static Optional<String> fault(Promise promise, Need need, Audit audit) {
        // Whatever the need, passing a limit that it claims never to pass shows a race.
        if (audit.overAdmissions() > 0 && Need.NEVER_OVER.isMetBy(promise)) {
            return Optional.of("admitted " + Words.count(audit.overAdmissions()) + " too many in the audit");
        }
        if (audit.overAdmissions() > 0 && audit.admitted() == audit.requests()) {
            return Optional.of("refused nothing in the audit");
        }
        if (audit.earlyRefusals() > 0 && need == Need.EXACT) {
            return Optional.of("refused " + Words.count(audit.earlyRefusals()) + " too early in the audit");
        }
        return Optional.empty();
    }

    private static Optional<String> pastBound(Priority measure, Optional<Double> value, @Nullable Long bound) {
        if (bound == null) {
            return Optional.empty();
        }
        String limit = measure.format(bound.doubleValue());
        if (value.isEmpty()) {
            return Optional.of(measure.label() + " was not measured, and must be at most " + limit);
        }
        return value.filter(figure -> figure > bound.doubleValue())
                .map(figure -> measure.label() + " is " + measure.format(figure) + ", over the bound of " + limit);
    }
}

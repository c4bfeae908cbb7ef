package io.slidelog.bench.report;

import io.slidelog.bench.page.Words;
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
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The rule, which exists only here: drop what breaks the promise asked for, apply the user's bounds, rank the rest, and
 * call a tie among those at the top. The rule knows no contender by name.
 *
 * @param ranked what qualifies, best first
 * @param tied the winner alone, or all that tie, fastest first; empty if nothing qualifies
 * @param dropped why each other limiter is out, by its id
 */
record Recommendation(Cell cell, Wishes wishes, List<Timed> ranked, List<Timed> tied, Map<String, String> dropped) {

    static Recommendation of(Figures figures, Cell cell, Wishes wishes) {
        Priority priority = wishes.priority();
        var ranked = new ArrayList<Timed>();
        var dropped = new LinkedHashMap<String, String>();
        for (Contender contender : figures.results().contenders()) {
            if (contender.kind().competes()) {
                Optional<Timed> row = figures.timed(contender.id(), cell);
                objection(figures, contender, wishes)
                        .or(() -> row.isEmpty()
                                ? Optional.of("not timed on this workload")
                                : objection(figures, row.get(), priority))
                        .ifPresentOrElse(reason -> dropped.put(contender.id(), reason), () -> ranked.add(row.get()));
            }
        }
        ranked.sort(Comparator.comparing(row -> priority.of(row, figures).orElseThrow()));
        List<Timed> tied = leaders(ranked, (first, second) -> priority.beats(first, second, figures)).stream()
                .sorted(Comparator.comparingDouble(Timed::nanos))
                .toList();
        return new Recommendation(cell, wishes, ranked, tied, dropped);
    }

    /**
     * The head of a ranking, down to the first that is beaten by any above it. So a tie is never chained through a
     * neighbour, and a slow limiter whose figures are too noisy to judge cannot join it over the head of a faster one.
     */
    static List<Timed> leaders(List<Timed> ranked, BiPredicate<Timed, Timed> beats) {
        var leaders = new ArrayList<Timed>();
        for (Timed next : ranked) {
            if (leaders.stream().anyMatch(above -> beats.test(above, next))) {
                break;
            }
            leaders.add(next);
        }
        return leaders;
    }

    /** The winner, or the fastest of those that tie. */
    Optional<Timed> pick() {
        return tied.stream().findFirst();
    }

    /** Why a limiter cannot be recommended, however fast it is. */
    static Optional<String> objection(Figures figures, Contender contender, Wishes wishes) {
        if (contender.promise() == Promise.NONE) {
            return Optional.of("racy or without a promise, so never recommended");
        }
        if (!wishes.need().isMetBy(contender.promise())) {
            return Optional.of("promises only '" + Terms.promise(contender).text() + "'");
        }
        String id = contender.id();
        Requirements asked = figures.results().requirements();
        Optional<Double> idle = figures.memory(id).map(Memory::idleBytesPerKey);
        Optional<Double> p99 = Priority.worstP99(figures.results().latencies(), id);
        return figures.audits(id).stream()
                .flatMap(audit -> fault(contender.promise(), wishes.need(), audit).stream())
                .findFirst()
                .or(() -> pastBound(Priority.IDLE_MEMORY, idle, asked.maxBytesPerKey()))
                .or(() -> pastBound(Priority.LATENCY, p99, asked.maxP99Nanos()))
                .or(() -> overBudget(figures, id, wishes));
    }

    private static Optional<String> objection(Figures figures, Timed row, Priority priority) {
        if (figures.refusedItsWork(row)) {
            return Optional.of("refuses early, and here admitted only " + Words.percent(row.shareAdmitted()));
        }
        return priority.of(row, figures).isEmpty()
                ? Optional.of(priority.label() + " was not measured")
                : Optional.empty();
    }

    /** Whether an audit disproved what the contender itself promises. */
    static boolean brokePromise(Figures figures, Contender contender) {
        Promise promise = contender.promise();
        Need need = promise == Promise.EXACT ? Need.EXACT : Need.APPROXIMATE;
        return promise != Promise.NONE
                && figures.audits(contender.id()).stream()
                        .anyMatch(audit -> fault(promise, need, audit).isPresent());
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
        String limit = measure.quantity().format(bound.doubleValue());
        if (value.isEmpty()) {
            return Optional.of(measure.label() + " was not measured, and must be at most " + limit);
        }
        return value.filter(figure -> figure > bound.doubleValue())
                .map(figure ->
                        measure.label() + " is " + measure.quantity().format(figure) + ", over the bound of " + limit);
    }

    private static Optional<String> overBudget(Figures figures, String id, Wishes wishes) {
        if (!wishes.hasBudget()) {
            return Optional.empty();
        }
        Optional<Double> bytes = figures.bytesPerClient(id);
        if (bytes.isEmpty()) {
            return Optional.of("memory in use was not measured, so it cannot be held to the budget");
        }
        long clients = figures.clients();
        return bytes.filter(each -> each > wishes.bytesPerClient())
                .map(each -> "takes " + Words.bytes(each * clients) + " for " + Words.count(clients, "client")
                        + ", over the budget of " + Words.bytes(wishes.bytesPerClient() * clients));
    }
}

package io.slidelog.bench.report;

import io.slidelog.bench.page.Entry;
import io.slidelog.bench.page.Entry.Tone;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Table.Kind;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Ratio;
import io.slidelog.bench.results.WorkloadInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Everything that was timed in one cell: the limiters by rank, whatever they promise, and then the reference rows.
 *
 * @param about the cell in words, and what could not be measured in it
 */
record Ranking(Table table, String about) {
    static final String HELP =
            "Wall time over requests, whatever the promise. Less is better, and with threads it is not"
                    + " a call's latency. Each ratio has its 95% interval beside it, taken across"
                    + " several JVM starts. Limiters that cannot be told apart share a rank. Rows without a rank are there to"
                    + " compare with: the floor only reads the clock and writes one word, which is the least that any limiter"
                    + " must do.";

    static Ranking of(Figures figures, Cell cell) {
        List<Timed> rows = figures.in(cell).stream()
                .sorted(Comparator.comparing(row -> !row.competes()))
                .toList();
        Map<Timed, String> ranks = ranks(rows.stream().filter(Timed::competes).toList());
        Timed yardstick = figures.yardstick(cell);
        double longest = rows.stream().mapToDouble(Timed::nanos).max().orElseThrow();
        Table table = Table.of(rows)
                .caption(caption(figures, cell))
                .muted(row -> !row.competes())
                .text("Contender", row -> ranks.getOrDefault(row, "") + row.id())
                .number("ns per request", row -> Words.number(row.nanos()))
                .column("Time vs " + yardstick.id(), Kind.NUMBER, row -> relative(row, yardstick))
                .column("Time, with that interval", Kind.BAR, row -> bar(row, yardstick, longest))
                .column("Admitted", Kind.NUMBER, row -> admitted(figures, row))
                .number("Allocated per request", row -> Words.bytes(row.timing().bytesPerRequest()))
                .number("GC pauses per pass", row -> Words.number(row.timing().gcMillisPerSample()) + " ms")
                .column("Promise", Kind.TEXT, row -> Terms.promise(row.contender()))
                .build();
        return new Ranking(table, about(figures, cell));
    }

    static String caption(Figures figures, Cell cell) {
        return Terms.load(figures, cell) + ": " + Words.count(cell.requests(), "request") + " on "
                + Words.count(cell.keys(), "key") + ", " + Terms.limits(Terms.windows(cell)) + ", "
                + Words.count(cell.threads(), "thread")
                + (figures.oversubscribed(cell.threads()) ? " (more threads than cores), " : ", ")
                + Terms.jvm(figures, cell);
    }

    private static Map<Timed, String> ranks(List<Timed> limiters) {
        var ranks = new HashMap<Timed, String>();
        while (ranks.size() < limiters.size()) {
            String rank = (ranks.size() + 1) + ". ";
            // Without intervals everything would tie, and the order is all that there is to show.
            Recommendation.leaders(
                            limiters.subList(ranks.size(), limiters.size()),
                            (above, next) ->
                                    above.beats(next) || !above.over(next).hasInterval())
                    .forEach(row -> ranks.put(row, rank));
        }
        return ranks;
    }

    static Entry relative(Timed row, Timed yardstick) {
        Ratio ratio = row.over(yardstick);
        return row.equals(yardstick)
                ? new Entry("1×")
                : new Entry(Words.times(ratio.value())).noting(Terms.interval(ratio));
    }

    private static Entry bar(Timed row, Timed yardstick, double longest) {
        Ratio ratio = row.over(yardstick);
        double length = row.nanos() / longest;
        double reach = ratio.hasInterval() ? ratio.high() / ratio.value() : 1;
        return new Entry(
                new Entry.Bar(length, length / reach, Math.min(1, length * reach)),
                Terms.promise(row.contender()).tone());
    }

    static Entry admitted(Figures figures, Timed row) {
        String share = Words.percent(row.shareAdmitted());
        if (figures.didOtherWork(row)) {
            return new Entry(share, Tone.WARN).noting("other work");
        }
        return Figures.limits(row.contender()) ? new Entry(share) : Entry.ABSENT;
    }

    private static String about(Figures figures, Cell cell) {
        var sentences = new ArrayList<String>();
        figures.results().workloads().stream()
                .filter(workload -> workload.id().equals(cell.workload()))
                .map(WorkloadInfo::description)
                .forEach(sentences::add);
        sentences.add(Terms.request(cell));
        figures.results().skipped().stream()
                .filter(skipped ->
                        cell.equals(skipped.cell()) && skipped.measure().equals("time"))
                .forEach(skipped -> sentences.add(skipped.contender() + " was not measured: " + skipped.reason()));
        return sentences.stream()
                .map(sentence -> sentence.endsWith(".") ? sentence : sentence + ".")
                .collect(Collectors.joining(" "));
    }
}

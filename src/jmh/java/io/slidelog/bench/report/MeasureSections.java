package io.slidelog.bench.report;

import io.slidelog.bench.page.Entry;
import io.slidelog.bench.page.Entry.Tone;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Table.Kind;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Section.Block;
import io.slidelog.bench.report.Section.Curve;
import io.slidelog.bench.report.Section.Curves;
import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Latency;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.MemoryInUse;
import io.slidelog.bench.results.Pause;
import io.slidelog.bench.results.Results;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The sections on the audit, latency, memory and the contenders themselves. */
final class MeasureSections {
    private final Figures figures;
    private final Results results;

    MeasureSections(Figures figures) {
        this.figures = figures;
        this.results = figures.results();
    }

    Section audit() {
        return Section.of(
                "audit",
                "Audit",
                "Each limiter's answers to bursts, judged by the exact rule. A request is over-admitted if its window"
                        + " was full, and refused early if it had room. The counts are of proven faults, so zero does"
                        + " not prove that there is no race.",
                Figures.groups(results.audits(), audit -> List.of(audit.permits(), audit.windowNanos())).stream()
                        .map(this::auditTable)
                        .toList());
    }

    private Table auditTable(List<Audit> audits) {
        Audit first = audits.get(0);
        var table = Table.of(audits.stream()
                        .map(audit -> results.contender(audit.contender()))
                        .distinct()
                        .toList())
                .caption("Limit: " + Terms.limit(first.permits(), first.windowNanos()))
                .muted(contender -> !contender.kind().competes())
                .text("Contender", Contender::id)
                .column(
                        "Promise",
                        Kind.TEXT,
                        contender -> Recommendation.brokePromise(figures, contender)
                                ? new Entry(Terms.promise(contender).text(), Tone.BAD).noting("broken")
                                : Terms.promise(contender));
        for (List<Audit> alike : Figures.groups(audits, Audit::threads)) {
            table.group(Words.count(alike.get(0).threads(), "thread"))
                    .column("Over-admitted", Kind.NUMBER, each -> above(alike, each, Audit::overAdmissions, 0))
                    .column("Refused early", Kind.NUMBER, each -> above(alike, each, Audit::earlyRefusals, 0))
                    .column(
                            "Most in a window",
                            Kind.NUMBER,
                            each -> above(alike, each, Audit::mostInWindow, first.permits()));
        }
        return table.build();
    }

    private Entry above(List<Audit> audits, Contender contender, ToLongFunction<Audit> figure, long allowed) {
        boolean broken =
                contender.promise() == Contender.Promise.NONE || Recommendation.brokePromise(figures, contender);
        return audits.stream()
                .filter(audit -> audit.contender().equals(contender.id()))
                .map(figure::applyAsLong)
                .map(value ->
                        new Entry(Words.count(value), value <= allowed ? Tone.PLAIN : broken ? Tone.BAD : Tone.WARN))
                .findFirst()
                .orElse(Entry.ABSENT);
    }

    Section latency() {
        var blocks = new ArrayList<Block>();
        Figures.groups(results.latencies(), this::scenario).forEach(rows -> blocks.add(latencyBlock(rows)));
        if (!results.pauses().isEmpty()) {
            blocks.add(new Block(pauses(), null));
        }
        return new Section(
                "latency",
                "Latency",
                "From when each request was due until its answer, at a fixed arrival rate, so a stall counts against"
                        + " every request that it delayed. p99 is the time within which 99 of 100 requests were"
                        + " answered. Growth, eviction and garbage collection (GC) are in it. The floor is no limiter,"
                        + " and shows the machine's own stalls." + onFirstJvm(),
                blocks);
    }

    private Block latencyBlock(List<Latency> scenario) {
        List<Latency> rows = scenario.stream()
                .sorted(Comparator.comparing((Latency row) -> isReference(row.contender()))
                        .thenComparingLong(Latency::p999))
                .toList();
        var table = Table.of(rows)
                .caption(scenario(rows.get(0)))
                .muted(row -> isReference(row.contender()))
                .text("Contender", Latency::contender);
        IntStream.range(0, Reading.PERCENTILES.size())
                .forEach(i -> table.number(
                        Reading.PERCENTILES.get(i),
                        row -> Words.nanos(Reading.percentiles(row).get(i))));
        table.number("GC", row -> Words.count(row.gcMillis()) + " ms");
        List<Curve> lines = rows.stream()
                .map(row -> new Curve(row.contender(), isReference(row.contender()), Reading.percentiles(row)))
                .toList();
        return new Block(table.build(), new Curves("Percentile", "Latency", Reading.PERCENTILES, lines));
    }

    private String scenario(Latency row) {
        return row.workload() + ", " + Words.count(row.ratePerSecond()) + " requests per second, "
                + Words.count(row.threads(), "thread")
                + (figures.oversubscribed(row.threads()) ? " (more threads than cores)" : "");
    }

    private Table pauses() {
        return Table.of(results.pauses())
                .caption("The longest call while a new limiter grows")
                .muted(row -> isReference(row.contender()))
                .text("Contender", Pause::contender)
                .number("Keys", row -> Words.count(row.keys()))
                .number("Longest", row -> Words.nanos((double) row.longestNanos()))
                .number("Longest without GC", row -> Words.nanos((double) row.longestOwnNanos()))
                .build();
    }

    Section memory() {
        List<Memory> rows = results.memory().stream()
                .sorted(Comparator.comparing((Memory row) -> isReference(row.contender()))
                        .thenComparingDouble(Memory::idleBytesPerKey))
                .toList();
        return Section.of(
                "memory",
                "Memory",
                "Heap that stays alive. An idle key has made one request, and a full key the whole limit of "
                        + Words.count(results.run().permits()) + ". A warm key is called without pause. "
                        + memoryBasis(results) + onFirstJvm(),
                List.of(
                        memoryInUse(),
                        Table.of(rows)
                                .caption("Idle, full and empty")
                                .muted(row -> isReference(row.contender()))
                                .text("Contender", Memory::contender)
                                .number("Per idle key", row -> Words.bytes(row.idleBytesPerKey()))
                                .number("Per full key", row -> Words.bytes(row.fullBytesPerKey()))
                                .number("Per request of a full key", row -> Words.bytes(row.bytesPerLoggedRequest()))
                                .number("When empty", row -> Words.count(row.emptyBytes()) + " B")
                                .number("Allocated per warm call", row -> Words.bytes(row.warmBytesPerCall()))
                                .number("Idle keys measured", row -> Words.count(row.idleKeys()))
                                .build()));
    }

    static String memoryBasis(Results results) {
        return results.memoryInUse().isEmpty()
                ? "This run did not measure keys in use, so a memory budget is judged on full keys."
                : "A memory budget is judged on keys in use, on the workload where a limiter takes most.";
    }

    private Table memoryInUse() {
        List<String> ids = results.memoryInUse().stream()
                .map(MemoryInUse::contender)
                .distinct()
                .sorted(Comparator.comparing(id -> figures.bytesPerClient(id).orElseThrow()))
                .toList();
        var table =
                Table.of(ids).caption("Keys in use").muted(this::isReference).text("Contender", id -> id);
        for (List<MemoryInUse> alike : Figures.groups(results.memoryInUse(), MemoryInUse::workload)) {
            table.column(
                    "Per key on " + alike.get(0).workload(),
                    Kind.NUMBER,
                    id -> alike.stream()
                            .filter(row -> row.contender().equals(id))
                            .map(row -> new Entry(Words.bytes(row.bytesPerKey()))
                                    .noting(Words.number(row.admittedPerKey()) + " requests each"))
                            .findFirst()
                            .orElse(Entry.ABSENT));
        }
        return table.number(
                        "For " + Words.count(figures.clients(), "client"),
                        id -> Words.bytes(figures.bytesPerClient(id).orElseThrow() * figures.clients()))
                .build();
    }

    Section contenders() {
        return Section.of(
                "contenders",
                "Contenders",
                "Exact means that a request is allowed if and only if the window that ends now has room for it.",
                List.of(Table.of(results.contenders())
                        .muted(contender -> !contender.kind().competes())
                        .text("Contender", Contender::id)
                        .column("Promise", Kind.TEXT, Terms::promise)
                        .prose("How it is built", Contender::structure)
                        .prose("How it differs from an exact log", Contender::difference)
                        .build()));
    }

    private String onFirstJvm() {
        return results.jvms().size() > 1
                ? " Measured on " + Terms.jvm(results.jvms().get(0)) + "."
                : "";
    }

    private boolean isReference(String id) {
        return !results.contender(id).kind().competes();
    }
}

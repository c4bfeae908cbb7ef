package io.slidelog.bench.report;

import static io.slidelog.bench.report.Table.number;
import static io.slidelog.bench.report.Table.prose;
import static io.slidelog.bench.report.Table.text;

import io.slidelog.bench.report.Section.Block;
import io.slidelog.bench.report.Table.Entry;
import io.slidelog.bench.report.Table.Row;
import io.slidelog.bench.report.Table.Tone;
import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Latency;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.Pause;
import io.slidelog.bench.results.Redis;
import io.slidelog.bench.results.Results;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sections on everything but time per request: the audit, latency, memory and Redis. */
final class MeasureSections {
    private static final List<String> PERCENTILES = List.of("p50", "p90", "p99", "p99.9", "p99.99", "max");

    private MeasureSections() {}

    static Section audit(Figures figures) {
        Results results = figures.results();
        List<Block> blocks =
                TimeSections.groups(results.audits(), a -> Words.limit(a.permits(), a.windowNanos())).stream()
                        .map(audits -> new Block(auditTable(results, audits)))
                        .toList();
        return new Section(
                "audit",
                "Audit",
                "Each limiter's answers to bursts, judged by the exact rule. The counts are of proven faults, so zero"
                        + " does not prove that there is no race.",
                blocks);
    }

    private static Table auditTable(Results results, List<Audit> audits) {
        List<Integer> threads =
                audits.stream().map(Audit::threads).distinct().sorted().toList();
        var columns = new ArrayList<>(List.of(text("Contender"), text("Promise")));
        for (int count : threads) {
            String how = count == 1 ? ", alone" : ", " + count + " threads";
            Stream.of("Over-admitted", "Refused early", "Most in a window")
                    .forEach(title -> columns.add(number(title + how)));
        }
        var rows = new ArrayList<Row>();
        for (List<Audit> own : TimeSections.groups(audits, Audit::contender)) {
            Contender contender = results.contender(own.get(0).contender());
            boolean broken = own.stream().anyMatch(audit -> Recommendation.brokePromise(contender.promise(), audit));
            var entries = new ArrayList<>(List.of(
                    new Entry(contender.id()),
                    broken
                            ? new Entry(Words.promise(contender), Tone.BAD).noting("broken")
                            : TimeTables.promise(contender)));
            Tone fault = broken || contender.promise() == Contender.Promise.NONE ? Tone.BAD : Tone.WARN;
            for (int count : threads) {
                entries.addAll(own.stream()
                        .filter(audit -> audit.threads() == count)
                        .findFirst()
                        .map(audit -> List.of(
                                above(audit.overAdmissions(), 0, fault),
                                above(audit.earlyRefusals(), 0, fault),
                                above(audit.mostInWindow(), audit.permits(), fault)))
                        .orElse(List.of(Table.ABSENT, Table.ABSENT, Table.ABSENT)));
            }
            rows.add(new Row(entries, !contender.kind().competes()));
        }
        Audit first = audits.get(0);
        return new Table("Limit: " + Words.limit(first.permits(), first.windowNanos()), columns, rows);
    }

    private static Entry above(long value, long allowed, Tone fault) {
        return new Entry(Words.count(value), value > allowed ? fault : Tone.PLAIN);
    }

    static Section latency(Figures figures) {
        Results results = figures.results();
        var blocks = new ArrayList<Block>();
        for (List<Latency> scenario : TimeSections.groups(results.latencies(), row -> scenario(figures, row))) {
            var columns = new ArrayList<>(List.of(text("Contender")));
            PERCENTILES.forEach(title -> columns.add(number(title)));
            columns.add(number("GC"));
            var rows = new ArrayList<Row>();
            var lines = new ArrayList<Chart.Line>();
            for (Latency row : scenario.stream()
                    .sorted(Comparator.comparing((Latency latency) -> isReference(results, latency.contender()))
                            .thenComparingLong(Latency::p999))
                    .toList()) {
                var entries = new ArrayList<>(List.of(new Entry(row.contender())));
                var values = new ArrayList<@Nullable Double>();
                for (double nanos : new double[] {
                    (double) row.p50(), (double) row.p90(), (double) row.p99(),
                    (double) row.p999(), (double) row.p9999(), (double) row.max()
                }) {
                    entries.add(new Entry(Words.nanos(nanos)));
                    values.add(nanos);
                }
                entries.add(new Entry(Words.count(row.gcMillis()) + " ms"));
                boolean reference = isReference(results, row.contender());
                rows.add(new Row(entries, reference));
                lines.add(new Chart.Line(row.contender(), reference, values));
            }
            blocks.add(new Block(
                    new Table(scenario(figures, scenario.get(0)), columns, rows),
                    new Chart("Percentile", "Latency", PERCENTILES, lines),
                    ""));
        }
        if (!results.pauses().isEmpty()) {
            blocks.add(new Block(pauses(results)));
        }
        return new Section(
                "latency",
                "Latency",
                "From when each request was due until its answer, at a fixed arrival rate, so a stall counts against"
                        + " every request that it delayed. Growth, eviction and GC are in it. The floor shows the"
                        + " machine's own stalls.",
                blocks);
    }

    private static String scenario(Figures figures, Latency row) {
        return row.workload() + ", " + Words.count(row.ratePerSecond()) + " requests per second, "
                + Words.count(row.threads(), "thread")
                + (figures.oversubscribed(row.threads()) ? " (more threads than cores)" : "");
    }

    private static Table pauses(Results results) {
        var rows = new ArrayList<Row>();
        for (Pause pause : results.pauses()) {
            rows.add(new Row(
                    entries(
                            pause.contender(),
                            Words.count(pause.keys()),
                            Words.nanos((double) pause.longestNanos()),
                            Words.nanos((double) pause.longestOwnNanos())),
                    isReference(results, pause.contender())));
        }
        return new Table(
                "The longest call while a new limiter grows",
                List.of(text("Contender"), number("Keys"), number("Longest"), number("Longest without GC")),
                rows);
    }

    static Section memory(Figures figures) {
        Results results = figures.results();
        List<Row> rows = results.memory().stream()
                .sorted(Comparator.comparing((Memory row) -> isReference(results, row.contender()))
                        .thenComparingDouble(Memory::idleBytesPerKey))
                .map(row -> new Row(
                        entries(
                                row.contender(),
                                Words.bytes(row.idleBytesPerKey()),
                                Words.bytes(row.fullBytesPerKey()),
                                Words.bytes(row.bytesPerLoggedRequest()),
                                Words.count(row.emptyBytes()) + " B",
                                Words.bytes(row.warmBytesPerCall()),
                                Words.count(row.idleKeys())),
                        isReference(results, row.contender())))
                .toList();
        return Section.of(
                "memory",
                "Memory",
                "Heap that stays alive. An idle key has made one request, and a full key the whole limit of "
                        + Words.count(results.run().permits()) + ".",
                new Table(
                        "",
                        List.of(
                                text("Contender"),
                                number("Per idle key"),
                                number("Per full key"),
                                number("Per request of a full key"),
                                number("When empty"),
                                number("Allocated per warm call"),
                                number("Idle keys measured")),
                        rows));
    }

    static Section redis(Figures figures) {
        Redis redis = figures.results().redis();
        if (redis.rows().isEmpty()) {
            return Section.of("redis", "Redis", "");
        }
        var rows = new ArrayList<Row>();
        for (Redis.Row row : redis.rows()) {
            Optional<Double> baseline = redis.rows().stream()
                    .filter(other -> other.name().equals(Redis.BASELINE) && other.threads() == row.threads())
                    .map(other -> other.rate().mean())
                    .filter(rate -> rate > 0)
                    .findFirst();
            rows.add(new Row(
                    entries(
                            row.name(),
                            Words.count(row.threads()),
                            Words.number(row.rate().mean()),
                            Words.interval(row.rate()),
                            baseline.map(rate -> Words.percent(row.rate().mean() / rate))
                                    .orElse(Table.ABSENT.text())),
                    row.name().equals(Redis.BASELINE)));
        }
        return Section.of(
                "redis",
                "Redis",
                "The cost of one quota shared by many processes: a script call for each decision, here to Redis "
                        + redis.version() + " on loopback over one connection. A real network adds its round trip.",
                new Table(
                        "",
                        List.of(
                                text("Script"),
                                number("Threads"),
                                number("Calls per second"),
                                number("95% interval"),
                                number("Share of a do-nothing script's rate")),
                        rows));
    }

    static Section contenders(Figures figures) {
        List<Row> rows = figures.results().contenders().stream()
                .map(contender -> new Row(
                        List.of(
                                new Entry(contender.id()),
                                TimeTables.promise(contender),
                                new Entry(contender.structure()),
                                contender.difference().isEmpty() ? Table.ABSENT : new Entry(contender.difference())),
                        !contender.kind().competes()))
                .toList();
        return Section.of(
                "contenders",
                "Contenders",
                "Exact means that a request is allowed if and only if the window that ends now has room for it.",
                new Table(
                        "",
                        List.of(
                                text("Contender"),
                                text("Promise"),
                                prose("How it is built"),
                                prose("How it differs from an exact log")),
                        rows));
    }

    private static List<Entry> entries(String... texts) {
        return Table.row(texts).entries();
    }

    private static boolean isReference(Results results, String id) {
        return !results.contender(id).kind().competes();
    }
}

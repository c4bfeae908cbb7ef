package io.slidelog.bench.report;

import io.slidelog.bench.page.Entry;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Table.Kind;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.results.Ratio;
import io.slidelog.bench.results.Redis;
import io.slidelog.bench.results.Redis.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a shared quota costs: slidelog's scripts beside a script that does nothing, and beside the other libraries. */
final class RedisSection {
    private static final List<String> PEERS = List.of(Redis.BUCKET4J, Redis.REDISSON);

    private RedisSection() {}

    static Section of(Redis redis) {
        return Section.of(
                "redis",
                "Redis",
                "The cost of one quota shared by many processes, here on Redis " + redis.version()
                        + " on the same machine. A real network adds its round trips. " + Redis.BASELINE
                        + " is a script that does nothing, and shows what the round trip costs. The 95% intervals are across"
                        + " the rounds of one JVM start.",
                List.of(table(redis)));
    }

    static Table table(Redis redis) {
        var table = Table.of(redis.rows())
                .muted(row -> row.name().equals(Redis.BASELINE))
                .text("Limiter", Row::name)
                .number("Threads", row -> Words.count(row.threads()))
                .number("Calls per second", row -> Words.number(row.rate().mean()))
                .column(
                        "Share of " + Redis.BASELINE + "'s rate",
                        Kind.NUMBER,
                        row -> speed(redis, row, Redis.BASELINE)
                                .map(ratio -> new Entry(Words.percent(ratio.value())))
                                .orElse(Entry.ABSENT));
        for (String peer : PEERS) {
            if (redis.rows().stream().anyMatch(row -> row.name().equals(peer))) {
                table.column(
                        "Speed against " + peer,
                        Kind.NUMBER,
                        row -> speed(redis, row, peer)
                                .filter(ratio -> isOurs(row))
                                .map(Terms::speed)
                                .orElse(Entry.ABSENT));
            }
        }
        return table.build();
    }

    /** A sentence for each peer that is clearly faster than one of slidelog's scripts. */
    static List<String> losses(Redis redis) {
        var sentences = new ArrayList<String>();
        for (String peer : PEERS) {
            List<String> beaten = redis.rows().stream()
                    .filter(RedisSection::isOurs)
                    .flatMap(row -> speed(redis, row, peer).stream()
                            .filter(ratio -> ratio.high() < 1)
                            .map(ratio -> row.name() + " with " + Words.count(row.threads(), "thread") + ", which has "
                                    + Terms.ratio(ratio) + " its speed"))
                    .toList();
            if (!beaten.isEmpty()) {
                sentences.add("On Redis, " + peer + " is faster than slidelog's " + Words.list(beaten) + ".");
            }
        }
        return sentences;
    }

    private static Optional<Ratio> speed(Redis redis, Row row, String other) {
        return redis.row(other, row.threads()).map(row::timesAsFastAs);
    }

    private static boolean isOurs(Row row) {
        return !row.name().equals(Redis.BASELINE) && !PEERS.contains(row.name());
    }
}

package io.slidelog.bench.replay;

import io.slidelog.Limit;
import io.slidelog.bench.replay.Outcome.Client;
import io.slidelog.bench.replay.Outcome.Rule;
import io.slidelog.local.Design;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;

/** Adds up one limit's {@link Outcome}, shard by shard. */
final class Tally {
    private static final List<Design> OTHER_RULES = List.of(Design.TOKEN_BUCKET, Design.FIXED_WINDOW);

    private final Limit limit;
    private final Timeline timeline;
    private final int top;
    private final Map<String, Rule> rules = new LinkedHashMap<>();
    private final SortedMap<Integer, Integer> clientsByPeak = new TreeMap<>();
    private final int[] refusedByPeriod;

    /** Ties go by name, so that the order of the log's lines changes nothing. */
    private final TreeSet<Client> mostRefused =
            new TreeSet<>(Comparator.comparingInt(Client::refused).reversed().thenComparing(Client::name));

    Tally(Limit limit, Timeline timeline, int top) {
        this.limit = limit;
        this.timeline = timeline;
        this.top = top;
        refusedByPeriod = new int[timeline.requests().size()];
    }

    void add(Shard shard) {
        BitSet refused = shard.refusals(Design.LOCK_FREE, limit);
        addRule("exact", shard, refused);
        addClients(shard, refused);
        OTHER_RULES.forEach(design -> addRule(design.id(), shard, shard.refusals(design, limit)));
    }

    private void addRule(String name, Shard shard, BitSet refused) {
        BitSet refusedClients = new BitSet();
        refused.stream().map(shard::client).forEach(refusedClients::set);
        int[] allowed = shard.peaks(limit.window(), request -> !refused.get(request));
        Rule rule = new Rule(
                name,
                shard.size() - refused.cardinality(),
                refused.cardinality(),
                refusedClients.cardinality(),
                Arrays.stream(allowed).max().orElse(0),
                (int) Arrays.stream(allowed)
                        .filter(peak -> peak > limit.permits())
                        .count());
        rules.merge(name, rule, Rule::plus);
    }

    private void addClients(Shard shard, BitSet refused) {
        int[] requests = new int[shard.clients()];
        int[] refusals = new int[shard.clients()];
        long[] first = new long[shard.clients()];
        long[] last = new long[shard.clients()];
        for (int request = 0; request < shard.size(); request++) {
            int client = shard.client(request);
            requests[client]++;
            if (refused.get(request)) {
                last[client] = shard.epochNanos(request);
                if (refusals[client]++ == 0) {
                    first[client] = last[client];
                }
                refusedByPeriod[timeline.period(last[client])]++;
            }
        }
        int[] peaks = shard.peaks(limit.window(), request -> true);
        for (int client = 0; client < shard.clients(); client++) {
            clientsByPeak.merge(peaks[client], 1, Integer::sum);
            if (refusals[client] > 0) {
                mostRefused.add(new Client(
                        shard.name(client),
                        requests[client],
                        refusals[client],
                        peaks[client],
                        Instant.EPOCH.plusNanos(first[client]),
                        Instant.EPOCH.plusNanos(last[client])));
                if (mostRefused.size() > top) {
                    mostRefused.pollLast();
                }
            }
        }
    }

    Outcome outcome() {
        return new Outcome(
                limit,
                List.copyOf(rules.values()),
                clientsByPeak,
                List.copyOf(mostRefused),
                Arrays.stream(refusedByPeriod).boxed().toList());
    }
}

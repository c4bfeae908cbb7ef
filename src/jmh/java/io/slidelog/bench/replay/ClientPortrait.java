package io.slidelog.bench.replay;

import com.google.common.collect.Comparators;
import io.slidelog.bench.accesslog.AccessLog;
import io.slidelog.bench.accesslog.LogField;
import io.slidelog.bench.accesslog.Printable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.agrona.collections.Int2IntCounterMap;

/**
 * What tells a crawler from a customer: when a refused client came, what it asked for, and what it called itself.
 *
 * @param periods for each period of the timeline in which it came: the period, the requests and the refusals
 */
record ClientPortrait(String name, List<List<Integer>> periods, Frequent paths, Frequent agents) {
    static final int TEXT_CHARS = 200;
    private static final int LISTED = 5;

    /** The most frequent texts of a field, and how many distinct ones there were. */
    record Frequent(List<Counted> most, int distinct) {}

    record Counted(String text, int requests) {}

    private static final class Counts {
        final int[] requests;
        final int[] refused;
        final Int2IntCounterMap paths = new Int2IntCounterMap(0);
        final Int2IntCounterMap agents = new Int2IntCounterMap(0);

        Counts(int periods) {
            requests = new int[periods];
            refused = new int[periods];
        }
    }

    /** Goes once through each part of the traffic that holds any of these clients. */
    static List<ClientPortrait> of(AccessLog log, LogTimeline timeline, List<Refusals.Located> clients) {
        Map<LogPart, Counts[]> counted = new HashMap<>();
        return clients.stream()
                .map(client -> {
                    Counts counts = counted.computeIfAbsent(
                                    client.traffic(), traffic -> count(client, clients, timeline))[client.number()];
                    return new ClientPortrait(
                            Printable.visible(client.client().name(), TEXT_CHARS),
                            IntStream.range(0, timeline.periods())
                                    .filter(period -> counts.requests[period] > 0)
                                    .mapToObj(
                                            period -> List.of(period, counts.requests[period], counts.refused[period]))
                                    .toList(),
                            frequent(log, LogField.PATH, counts.paths),
                            frequent(log, LogField.AGENT, counts.agents));
                })
                .toList();
    }

    /** The counts, by number, of those clients that are in the same traffic as {@code one}. */
    private static Counts[] count(Refusals.Located one, List<Refusals.Located> clients, LogTimeline timeline) {
        LogPart traffic = one.traffic();
        Counts[] byNumber = new Counts[traffic.clients()];
        clients.stream()
                .filter(client -> client.traffic().equals(traffic))
                .forEach(client -> byNumber[client.number()] = new Counts(timeline.periods()));
        for (int request = 0; request < traffic.size(); request++) {
            Counts counts = byNumber[traffic.client(request)];
            if (counts != null) {
                int period = timeline.period(traffic.epochNanos(request));
                counts.requests[period]++;
                counts.refused[period] += one.refused().get(request) ? 1 : 0;
                counts.paths.incrementAndGet(traffic.log().detailNumber(LogField.PATH, traffic.requests()[request]));
                counts.agents.incrementAndGet(traffic.log().detailNumber(LogField.AGENT, traffic.requests()[request]));
            }
        }
        return byNumber;
    }

    private static Frequent frequent(AccessLog log, LogField field, Int2IntCounterMap counts) {
        counts.remove(0);
        List<Counted> all = new ArrayList<>();
        counts.forEach((number, requests) -> all.add(new Counted(log.detailText(field, number), requests)));
        return new Frequent(
                all.stream()
                        .collect(Comparators.least(
                                LISTED,
                                Comparator.comparingInt(Counted::requests)
                                        .reversed()
                                        .thenComparing(Counted::text)))
                        .stream()
                        .map(each -> new Counted(Printable.visible(each.text, TEXT_CHARS), each.requests))
                        .toList(),
                all.size());
    }
}

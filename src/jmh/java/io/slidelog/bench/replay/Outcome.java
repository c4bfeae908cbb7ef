package io.slidelog.bench.replay;

import io.slidelog.Limit;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/**
 * What one limit would have done. All but {@code rules} is by the exact rule.
 *
 * @param rules the exact rule first
 * @param clientsByPeak how many clients had each peak, a client's peak being the most requests it sent in one window
 * @param refusedByPeriod along the {@link Timeline}
 */
record Outcome(
        Limit limit,
        List<Rule> rules,
        SortedMap<Integer, Integer> clientsByPeak,
        List<Client> mostRefused,
        List<Integer> refusedByPeriod) {

    /**
     * @param mostInWindow the most that one client was allowed in any one window
     * @param clientsOverLimit the clients that were allowed more than the limit in some window
     */
    record Rule(String name, int admitted, int refused, int refusedClients, int mostInWindow, int clientsOverLimit) {
        Rule plus(Rule other) {
            return new Rule(
                    name,
                    admitted + other.admitted,
                    refused + other.refused,
                    refusedClients + other.refusedClients,
                    Math.max(mostInWindow, other.mostInWindow),
                    clientsOverLimit + other.clientsOverLimit);
        }
    }

    record Client(String name, int requests, int refused, int peak, Instant firstRefused, Instant lastRefused) {}

    Rule exact() {
        return rules.get(0);
    }

    List<Client> mostRefused(int count) {
        return mostRefused.subList(0, Math.min(count, mostRefused.size()));
    }

    /**
     * The fewest permits in this window under which so many clients in a thousand are never refused. The exact rule
     * refuses a client if and only if its peak is above the limit, so this is a percentile of the peaks.
     */
    int smallestSparing(int perThousand) {
        long clients = clientsByPeak.values().stream().mapToLong(count -> count).sum();
        long spared = 0;
        for (Map.Entry<Integer, Integer> peak : clientsByPeak.entrySet()) {
            spared += peak.getValue();
            if (spared * 1000 >= clients * perThousand) {
                return peak.getKey();
            }
        }
        return clientsByPeak.lastKey();
    }
}

package io.slidelog.bench.replay;

import io.slidelog.bench.replay.Outcome.Client;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A table that the terminal and the page both show.
 *
 * @param labels how many columns, from the left, are aligned as words; the others are aligned as figures
 */
record Table(int labels, List<String> heads, List<List<String>> rows) {
    private static final int WORST_PERIODS = 3;

    /** Every limit under every rule. */
    static Table rules(Replay replay) {
        List<List<String>> rows = new ArrayList<>();
        for (Outcome outcome : replay.outcomes) {
            outcome.rules()
                    .forEach(rule -> rows.add(List.of(
                            rule.equals(outcome.exact()) ? outcome.limit().toString() : "",
                            rule.name(),
                            Words.count(rule.admitted()),
                            Words.share(rule.refused(), replay.log.requests()),
                            Words.share(rule.refusedClients(), replay.log.clients()),
                            Words.count(rule.mostInWindow()),
                            Words.count(rule.clientsOverLimit()))));
        }
        return new Table(
                2,
                List.of("Limit", "Rule", "Admitted", "Refused", "Clients refused", "Most in a window", "Clients over"),
                rows);
    }

    /** The smallest limits that spare most clients, for each window that was asked about. */
    static Table sparing(Replay replay) {
        Set<Duration> windows = new HashSet<>();
        List<List<String>> rows = new ArrayList<>();
        for (Outcome outcome : replay.outcomes) {
            Duration window = outcome.limit().window();
            if (windows.add(window)) {
                rows.add(IntStream.of(990, 999, 1000)
                        .mapToObj(share -> Words.limit(outcome.smallestSparing(share), window))
                        .toList());
            }
        }
        return new Table(3, List.of("99% of clients", "99.9% of clients", "Every client"), rows);
    }

    static Table clients(List<Client> clients, UnaryOperator<String> safe) {
        return new Table(
                1,
                List.of("Client", "Requests", "Refused", "Peak", "First refused", "Last refused"),
                clients.stream()
                        .map(client -> List.of(
                                safe.apply(client.name()),
                                Words.count(client.requests()),
                                Words.share(client.refused(), client.requests()),
                                Words.count(client.peak()),
                                Words.time(client.firstRefused()),
                                Words.time(client.lastRefused())))
                        .toList());
    }

    /** The periods with the most refusals. */
    static Table worstPeriods(Timeline timeline, Outcome outcome) {
        List<Integer> refused = outcome.refusedByPeriod();
        return new Table(
                1,
                List.of(Words.period(timeline.stepSeconds()) + " from", "Requests", "Refused"),
                IntStream.range(0, refused.size())
                        .filter(period -> refused.get(period) > 0)
                        .boxed()
                        .sorted(Comparator.comparing(refused::get, Comparator.reverseOrder()))
                        .limit(WORST_PERIODS)
                        .map(period -> List.of(
                                Words.time(timeline.start(period)),
                                Words.count(timeline.requests().get(period)),
                                Words.share(
                                        refused.get(period), timeline.requests().get(period))))
                        .toList());
    }
}

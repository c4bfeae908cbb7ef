package io.slidelog.bench.replay;

import io.slidelog.bench.accesslog.AccessLog;
import io.slidelog.bench.accesslog.LogOptions;
import io.slidelog.bench.accesslog.Printable;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The report for a terminal. */
final class ReplayText {
    private static final int NAME_CHARS = 64;

    private final Replay replay;
    private final List<String> lines = new ArrayList<>();

    ReplayText(Replay replay) {
        this.replay = replay;
    }

    String render() {
        AccessLog log = replay.log;
        lines.add(Words.count(log.requests(), "request") + " from " + Words.count(log.clients(), "client") + ", "
                + Words.time(replay.from()) + " to " + Words.time(replay.to()) + " UTC");
        lines.addAll(log.reading().summary());
        if (replay.rules.isEmpty()) {
            section("What each limit would have done", ReplayTables.limits(replay, LimitTrial::typed));
            lines.add("  Most in a window: the most that one client got through in any one window.");
            lines.add("  Clients over: those that got more than the limit through.");
            section("The smallest limit that never refuses", ReplayTables.sparing(replay, LimitTrial::typed));
        } else {
            section("What each rule would have done", ReplayTables.rules(replay, LimitTrial::typed));
            lines.add("  Judged: the requests that the rule matches, and that no earlier rule refused.");
        }
        replay.trials().forEach(this::refusals);
        return String.join(System.lineSeparator(), lines);
    }

    private void refusals(ReplayTrial trial) {
        Refusals refusals = trial.refusals();
        if (refusals.refused() == 0) {
            boolean doubtful = trial instanceof RuleTrial rule && !rule.lacks().isEmpty();
            lines.add("");
            lines.add("Nobody is refused " + trial.typed() + (doubtful ? ", as far as this log can tell." : "."));
            return;
        }
        List<Refusals.Client> clients = refusals.mostRefused(replay.top);
        if (!clients.isEmpty()) {
            section(
                    "Who is refused most " + trial.typed() + " (" + Words.count(clients.size()) + " of "
                            + Words.count(refusals.refusedClients(), "client")
                            + "; peak: the most sent in one window)",
                    ReplayTables.clients(clients, name -> Printable.ascii(name, NAME_CHARS)));
        }
        section("When most are refused " + trial.typed(), ReplayTables.worstPeriods(replay.timeline, refusals));
    }

    private void section(String title, Table table) {
        lines.add("");
        lines.add(title);
        table.terminal().lines().forEach(lines::add);
    }

    /** The smallest limit that spares 99% of the clients, as a rule that a service or --rules takes. */
    static String yaml(LimitTrial trial, LogOptions options) {
        String keys = options.keyField() == null
                ? "address"
                : Arrays.stream(options.keyField().split(","))
                        .map(ReplayText::key)
                        .collect(Collectors.joining(", "));
        return String.format(
                "# For application.yml: the smallest limit that spares 99%% of these clients.%n"
                        + "%sslidelog:%n  rules:%n    - name: default%n      key: [%s]%n      limits: [%s]",
                options.forwarded() == LogOptions.PEER
                        ? ""
                        : "# Behind a proxy, also set slidelog.trusted-proxies." + System.lineSeparator(),
                keys,
                LimitTrial.typed(trial.smallestSparing(990)));
    }

    /** The key of a rule that a field most likely logs: http_x_api_key is the header x-api-key. */
    private static String key(String field) {
        String name = field.strip().replaceAll(".*\\.|^http_", "").replaceAll("[^\\p{Alnum}]+", "-");
        if (name.matches("(?i)(remote-)?user(-?name|-?id)?")) {
            return "user";
        }
        return name.matches("(?i)address|.*(\\bip|addr)|\\d*") ? "address" : "header:" + name;
    }
}

package io.slidelog.bench.replay;

import io.slidelog.bench.accesslog.AccessLog;
import io.slidelog.bench.accesslog.Printable;
import java.util.ArrayList;
import java.util.List;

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
        lines.add("Read as: " + String.join("; ", log.reading().formats()));
        log.reading()
                .firstSkipped()
                .ifPresent(first -> lines.add("Skipped "
                        + Words.count(log.reading().skippedLines(), "unreadable line") + ". The first is " + first));
        section("What each limit would have done", Table.rules(replay));
        lines.add("  Most in a window: the most that one client got through in any one window.");
        lines.add("  Clients over: those that got more than the limit through.");
        section("The smallest limit that never refuses", Table.sparing(replay));
        replay.outcomes.forEach(this::refusals);
        return String.join(System.lineSeparator(), lines);
    }

    private void refusals(Outcome outcome) {
        if (outcome.exact().refused() == 0) {
            lines.add("");
            lines.add("Nobody is refused at " + outcome.limit() + ".");
            return;
        }
        List<Outcome.Client> clients = outcome.mostRefused(replay.top);
        if (!clients.isEmpty()) {
            section(
                    "Who is refused most at " + outcome.limit() + " (" + Words.count(clients.size()) + " of "
                            + Words.count(outcome.exact().refusedClients(), "client")
                            + "; peak: the most sent in one window)",
                    Table.clients(clients, name -> Printable.ascii(name, NAME_CHARS)));
        }
        section("When " + outcome.limit() + " refuses most", Table.worstPeriods(replay.timeline, outcome));
    }

    private void section(String title, Table table) {
        lines.add("");
        lines.add(title);
        List<List<String>> rows = new ArrayList<>(table.rows());
        rows.add(0, table.heads());
        int[] widths = new int[table.heads().size()];
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                String gap = " ".repeat(widths[column] - cell.length());
                line.append("  ").append(column < table.labels() ? cell + gap : gap + cell);
            }
            lines.add(line.toString().stripTrailing());
        }
    }
}

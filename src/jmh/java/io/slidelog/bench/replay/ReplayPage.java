package io.slidelog.bench.replay;

import io.slidelog.bench.accesslog.AccessLog;
import io.slidelog.bench.accesslog.Printable;
import io.slidelog.bench.page.Page;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The report as a page. The template prints and escapes all of the log's text; the script gets numbers only. */
final class ReplayPage {
    private static final String TITLE = "Who would have been refused";
    private static final int HEAD_BYTES = 4096;
    private static final int NAME_CHARS = 200;

    private ReplayPage() {}

    record Model(
            Map<String, String> log,
            List<String> notes,
            Table rules,
            Table sparing,
            String period,
            List<Section> limits) {}

    /** One limit's part of the page. */
    record Section(
            String limit,
            String refused,
            String refusedClients,
            boolean anyRefused,
            boolean allListed,
            Table clients) {}

    record Charts(Timeline timeline, int clients, List<Series> limits) {}

    record Series(String limit, long permits, List<Integer> refused, Map<Integer, Integer> clientsByPeak) {}

    static String render(Replay replay) throws IOException {
        AccessLog log = replay.log;
        Model model = new Model(
                Map.of(
                        "requests", Words.count(log.requests()),
                        "clients", Words.count(log.clients()),
                        "from", Words.time(replay.from()),
                        "to", Words.time(replay.to()),
                        "formats", String.join("; ", log.reading().formats()),
                        "skipped", Words.count(log.reading().skippedLines(), "unreadable line"),
                        "firstSkipped", log.reading().firstSkipped().orElse("")),
                replay.notes(),
                Table.rules(replay),
                Table.sparing(replay),
                Words.period(replay.timeline.stepSeconds()),
                replay.outcomes.stream().map(outcome -> section(log, outcome)).toList());
        Charts charts = new Charts(
                replay.timeline,
                log.clients(),
                replay.outcomes.stream()
                        .map(outcome -> new Series(
                                outcome.limit().toString(),
                                outcome.limit().permits(),
                                outcome.refusedByPeriod(),
                                outcome.clientsByPeak()))
                        .toList());
        return Page.render(ReplayPage.class, "replay", TITLE, model, charts);
    }

    static boolean isPage(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(HEAD_BYTES), StandardCharsets.UTF_8).contains("<title>" + TITLE);
        }
    }

    private static Section section(AccessLog log, Outcome outcome) {
        return new Section(
                outcome.limit().toString(),
                Words.share(outcome.exact().refused(), log.requests()),
                Words.share(outcome.exact().refusedClients(), log.clients()),
                outcome.exact().refused() > 0,
                outcome.mostRefused().size() == outcome.exact().refusedClients(),
                Table.clients(outcome.mostRefused(), name -> Printable.visible(name, NAME_CHARS)));
    }
}

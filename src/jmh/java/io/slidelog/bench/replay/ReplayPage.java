package io.slidelog.bench.replay;

import io.slidelog.bench.accesslog.AccessLog;
import io.slidelog.bench.accesslog.LogField;
import io.slidelog.bench.accesslog.Printable;
import io.slidelog.bench.page.Page;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The report as a page. The template escapes what it prints, and the script makes text nodes of what it is given. */
final class ReplayPage {
    private static final String TITLE = "Who would have been refused";
    private static final int HEAD_BYTES = 4096;
    private static final int SOURCES_NAMED = 3;

    private ReplayPage() {}

    record Model(
            Map<String, String> log,
            List<Map<String, String>> samples,
            List<String> notes,
            boolean byRules,
            Table outcomes,
            Table sparing,
            List<Section> trials) {}

    /** One limit's or rule's part of the page. */
    record Section(
            String name, String sentence, String refusedClients, String noun, boolean allListed, Table clients) {}

    record Charts(
            LogTimeline timeline, List<Integer> requests, int clients, List<Series> trials, List<Curve> windows) {}

    record Series(String name, List<Integer> refused, List<ClientPortrait> clients) {}

    /** @param asked the permits of the limits that were tried in this window */
    record Curve(
            String per,
            List<Integer> asked,
            Map<Integer, Integer> clientsByPeak,
            Map<Integer, Integer> refusedByPermits) {}

    static String render(Replay replay) throws IOException {
        AccessLog log = replay.log;
        AccessLog.Reading reading = log.reading();
        List<String> notes = new ArrayList<>(replay.notes());
        if (log.isSketchFull(LogField.PATH) || log.isSketchFull(LogField.AGENT)) {
            notes.add("The log has too many distinct paths or user agents to keep. Those shown for a client leave out"
                    + " the ones that first appear late in the log.");
        }
        boolean byRules = replay.limits.isEmpty();
        Model model = new Model(
                Map.of(
                        "requests", Words.count(log.requests()),
                        "requestsNoun", log.requests() == 1 ? "request" : "requests",
                        "clients", Words.count(log.clients()),
                        "clientsNoun", log.clients() == 1 ? "client" : "clients",
                        "span", Words.time(replay.from()) + " to " + Words.time(replay.to()),
                        "period", Words.period(Duration.ofSeconds(replay.timeline.stepSeconds())),
                        "formats", String.join("; ", reading.formats()),
                        "skipped", Words.count(reading.skippedLines(), "unreadable line"),
                        "firstSkipped", reading.firstSkipped().orElse("")),
                reading.samples().stream()
                        .map(sample -> Map.of("line", sample.line(), "taken", sample.taken()))
                        .toList(),
                notes,
                byRules,
                byRules ? ReplayTables.rules(replay, Words::limit) : ReplayTables.limits(replay, Words::limit),
                ReplayTables.sparing(replay, Words::limit),
                replay.trials().stream().map(ReplayPage::section).toList());
        int[] requests = new int[replay.timeline.periods()];
        IntStream.range(0, log.requests())
                .forEach(request -> requests[replay.timeline.period(log.epochNanos(request))]++);
        Charts charts = new Charts(
                replay.timeline,
                IntStream.of(requests).boxed().toList(),
                log.clients(),
                replay.trials().stream()
                        .map(trial -> new Series(
                                trial.spoken(),
                                trial.refusals().refusedByPeriod(),
                                ClientPortrait.of(
                                        log, replay.timeline, trial.refusals().located(Replay.ON_PAGE))))
                        .toList(),
                replay.windows().stream().map(trial -> curve(replay, trial)).toList());
        return Page.render(ReplayPage.class, "replay", TITLE + " in " + name(reading.sources()), model, charts);
    }

    static boolean isPage(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(HEAD_BYTES), StandardCharsets.UTF_8).contains("<title>" + TITLE);
        }
    }

    private static String name(List<String> sources) {
        return sources.size() <= SOURCES_NAMED
                ? Words.list(sources)
                : sources.get(0) + " and " + Words.count(sources.size() - 1, "more file");
    }

    private static Section section(ReplayTrial trial) {
        Refusals refusals = trial.refusals();
        List<Refusals.Client> clients = refusals.mostRefused(Integer.MAX_VALUE);
        return new Section(
                trial.spoken(),
                refusals.refused() == 0
                        ? "Nobody is refused " + trial.spoken() + "."
                        : Words.count(refusals.refused(), "request") + " of "
                                + Words.count(refusals.refusedClients(), "client")
                                + (refusals.refused() == 1 ? " is" : " are") + " refused " + trial.spoken() + ".",
                Words.share(refusals.refusedClients(), refusals.clients()),
                refusals.refusedClients() == 1 ? "client" : "clients",
                clients.size() == refusals.refusedClients(),
                ReplayTables.clients(clients, name -> Printable.visible(name, ClientPortrait.TEXT_CHARS)));
    }

    private static Curve curve(Replay replay, LimitTrial trial) {
        Duration window = trial.limit().window();
        List<Integer> asked = replay.limits.stream()
                .filter(each -> each.limit().window().equals(window))
                .map(each -> (int) each.limit().permits())
                .toList();
        return new Curve(
                Words.per(window),
                asked,
                trial.peaks().clientsByPeak(),
                trial.peaks().refusedByPermits(asked, ClientPeaks.STEPS));
    }
}

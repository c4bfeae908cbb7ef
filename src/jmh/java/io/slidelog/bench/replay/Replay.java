package io.slidelog.bench.replay;

import io.slidelog.Limit;
import io.slidelog.bench.accesslog.AccessLog;
import io.slidelog.internal.Arguments;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** What each of several limits would have done to one log. */
public final class Replay {
    private static final int MAX_LIMITS = 12;
    private static final int MAX_TOP = 100_000;

    /** The page has room for more clients than a terminal has. */
    private static final int ON_PAGE = 100;

    /**
     * What to find out. Apart from the log, so that a bad request fails before a long read.
     *
     * @param limits each is tried alone; a repeated one counts once
     * @param top how many of the most refused clients to list
     */
    public record Question(List<Limit> limits, int top) {
        /** Checks the ranges. */
        public Question {
            limits = limits.stream().distinct().toList();
            Arguments.inRange("the number of limits", limits.size(), 1, MAX_LIMITS);
            Arguments.inRange("top", top, 0, MAX_TOP);
        }
    }

    final AccessLog log;
    final Timeline timeline;
    final List<Outcome> outcomes;
    final int top;

    private Replay(AccessLog log, Timeline timeline, List<Outcome> outcomes, int top) {
        this.log = log;
        this.timeline = timeline;
        this.outcomes = outcomes;
        this.top = top;
    }

    /** Replays the log against every limit, by the exact rule, a token bucket and a fixed window. */
    public static Replay of(AccessLog log, Question question) {
        return of(log, question, Shard.CLIENTS);
    }

    static Replay of(AccessLog log, Question question, int clientsPerShard) {
        Timeline timeline = Timeline.of(log);
        List<Shard> shards = Shard.split(log, clientsPerShard);
        List<Outcome> outcomes = new ArrayList<>();
        for (Limit limit : question.limits()) {
            Tally tally = new Tally(limit, timeline, Math.max(question.top(), ON_PAGE));
            shards.forEach(tally::add);
            outcomes.add(tally.outcome());
        }
        return new Replay(log, timeline, outcomes, question.top());
    }

    /** The report for a terminal, in printable ASCII. */
    public String text() {
        return new ReplayText(this).render();
    }

    /** One JSON object for a single limit, or else an array of them. */
    public String json() throws IOException {
        return ReplayJson.render(this);
    }

    /** A page with charts that needs no other file. */
    public String html() throws IOException {
        return ReplayPage.render(this);
    }

    /** Whether the file is the page of some replay, and so may be replaced by another. */
    public static boolean isPage(Path file) throws IOException {
        return ReplayPage.isPage(file);
    }

    /** What the user should know before trusting the figures. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>(log.reading().notes());
        boolean needsFineClock = outcomes.stream()
                .map(outcome -> outcome.limit().window())
                .anyMatch(window -> window.getNano() != 0 || window.getSeconds() < 5);
        if (needsFineClock
                && IntStream.range(0, log.requests()).allMatch(i -> log.epochNanos(i) % 1_000_000_000 == 0)) {
            notes.add("The log counts whole seconds, which is coarse for so short a window: the requests of one"
                    + " second are replayed at one instant.");
        }
        return notes;
    }

    Instant from() {
        return Instant.EPOCH.plusNanos(log.epochNanos(0));
    }

    Instant to() {
        return Instant.EPOCH.plusNanos(log.epochNanos(log.requests() - 1));
    }
}

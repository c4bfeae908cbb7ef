package io.slidelog.bench.accesslog;

/**
 * Heroku's router: {@code at=info method=GET path="/" ... fwd="LIST" ... status=200}. The time is in the envelope, and
 * the forwarded list is the client.
 */
final class HerokuFormat extends PatternFormat {
    HerokuFormat() {
        super(
                "heroku",
                "Heroku router log",
                "(?:sock=\\w++ )?at=(?:info|warning|error) (?:code=\\w++ desc=\"[^\"]*+\" )?method=(?<method>\\S*+)"
                        + " path=\"?(?<path>[^\\s\"]*+)\\S*+ .*?\\bfwd=(?<client>\"[^\"]*+\"|\\S*+)"
                        + "(?:.*? status=(?<status>\\d++))?");
    }

    @Override
    String time(LogLine line) throws UnreadableLine {
        return stamp(line);
    }
}

package io.slidelog.http;

import io.slidelog.RateLimiter;
import io.slidelog.local.LocalLimiter;
import java.lang.System.Logger.Level;
import java.time.Duration;

/**
 * Says whom a rule in a dry run would have refused. So that a flood of requests is no flood in the log, a client is
 * named at INFO once a minute for each rule, in at most 60 lines a minute. All other lines are at DEBUG.
 */
final class DryRunLog {
    private final RateLimiter perClient =
            LocalLimiter.builder().limit(1, Duration.ofMinutes(1)).build();
    private final RateLimiter inAll =
            LocalLimiter.builder().limit(60, Duration.ofMinutes(1)).build();

    void record(Ruling ruling) {
        if (!ruling.rule().dryRun() || ruling.decision().allowed() || !Enforcer.LOG.isLoggable(Level.INFO)) {
            return;
        }
        String client = ruling.client();
        String line = "Dry run: rule '" + ruling.rule().name() + "' would have refused "
                + (client == null ? "a request with no key" : client.replaceAll("\\p{C}|\\R", "?"));
        boolean shown = inAll.peek(0).allowed() && perClient.tryAcquire(line) && inAll.tryAcquire(0);
        Enforcer.LOG.log(shown ? Level.INFO : Level.DEBUG, line);
    }
}

package io.slidelog.bench.demo;

import io.slidelog.Limit;
import io.slidelog.RateLimiter;
import io.slidelog.internal.Arguments;
import io.slidelog.local.LocalLimiter;
import io.slidelog.redis.RedisLimiter;
import io.slidelog.servlet.RateLimitFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** Jetty on loopback behind the filter, with no trusted proxies. */
@Command(name = "demo", description = "Serves / on loopback behind the rate-limit filter.", sortOptions = false)
public final class Demo implements Callable<Integer> {
    private static final String HOST = "127.0.0.1";

    /** Longer than a service would wait, lest a cold JVM on a busy laptop let a request pass uncounted. */
    private static final Duration REDIS_TIMEOUT = Duration.ofSeconds(5);

    /** Held here because java.util.logging forgets the level of a logger that nobody holds. */
    private static final Logger JETTY_LOG = Logger.getLogger("org.eclipse.jetty");

    @Option(names = "--port", defaultValue = "8080", description = "0 takes a free one. Default: ${DEFAULT-VALUE}.")
    private int port;

    @Option(
            names = "--limit",
            paramLabel = "PERMITS/WINDOW",
            defaultValue = "5/60s",
            description = "Per client; repeat it for several windows. Default: ${DEFAULT-VALUE}.")
    private List<String> limits;

    @Option(names = "--redis", paramLabel = "URI", description = "Shares the quota, as in redis://127.0.0.1:6379.")
    private @Nullable String redis;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private Demo() {}

    /** Serves until the process is stopped. A bad flag or a busy port gets a message and exit code 2. */
    public static void main(String[] args) {
        JETTY_LOG.setLevel(Level.WARNING);
        System.exit(new CommandLine(new Demo()).setExpandAtFiles(false).execute(args));
    }

    @Override
    public Integer call() throws Exception {
        try (RateLimiter limiter = limiter()) {
            serve(limiter);
            return ExitCode.OK;
        } catch (IllegalArgumentException e) {
            System.err.println("demo: " + e.getMessage());
        } catch (IOException e) {
            System.err.println("demo: cannot listen on port " + port + ": "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage());
        }
        return ExitCode.USAGE;
    }

    private RateLimiter limiter() {
        if (redis == null) {
            var local = LocalLimiter.builder();
            limits.stream().map(Limit::parse).forEach(local::limit);
            return local.build();
        }
        var shared = RedisLimiter.builder().uri(redis).timeout(REDIS_TIMEOUT);
        limits.stream().map(Limit::parse).forEach(shared::limit);
        return shared.build();
    }

    private void serve(RateLimiter limiter) throws Exception {
        var server = new Server();
        var connector = new ServerConnector(server);
        connector.setHost(HOST);
        connector.setPort((int) Arguments.inRange("port", port, 0, 65_535));
        connector.open();
        server.addConnector(connector);

        var context = new ServletContextHandler();
        context.addFilter(RateLimitFilter.builder(limiter).build(), "/*", EnumSet.of(DispatcherType.REQUEST));
        context.addServlet(new Greeting(), "/");
        server.setHandler(context);
        server.start();
        System.out.println("Listening on http://" + HOST + ":" + connector.getLocalPort() + "/ with " + limiter.limits()
                + " per client. Ctrl-C stops it.");
        server.join();
    }

    private static final class Greeting extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.setContentType("text/plain;charset=utf-8");
            response.getWriter().print("Allowed\n");
        }
    }
}

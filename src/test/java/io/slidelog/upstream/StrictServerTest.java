package io.slidelog.upstream;

import static java.net.http.HttpResponse.BodyHandlers.discarding;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.local.Design;
import io.slidelog.local.LocalLimiter;
import io.slidelog.servlet.RateLimitFilter;
import io.slidelog.upstream.StrictQuota.Algorithm;
import io.slidelog.upstream.StrictQuota.Style;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import org.eclipse.jetty.ee10.servlet.FilterHolder;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Sixteen callers against real servers. How much of the quota they use is checked in virtual time, not here. */
class StrictServerTest {
    /** Without retries every 429 shows. The long time-out keeps a stalled machine from causing one. */
    private static UpstreamLimiter.Builder noRetries() {
        return UpstreamLimiter.builder().maxRetries(0).permitTimeout(Duration.ofMinutes(2));
    }

    @ParameterizedTest
    @CsvSource({
        "SLIDING, PAIRS, SEND",
        "SLIDING, DRAFT_12, SEND_ASYNC",
        "FIXED, PAIRS, SEND_ASYNC",
        "FIXED, DRAFT_10, SEND"
    })
    void meetsNoRefusal(Algorithm algorithm, Style dialect, Sender sender) throws Exception {
        StrictQuota quota = new StrictQuota(algorithm, dialect, "32/1s", dialect == Style.PAIRS ? "20/1s" : "");
        try (Loopback server = Loopback.strict(quota)) {
            List<Integer> statuses = callers(
                    noRetries().build(),
                    sender,
                    5,
                    caller -> server.to(caller < 11 ? "/a" : "/b").build());
            assertThat(statuses).hasSize(80).containsOnly(200);
            assertThat(quota.refused()).isZero();
        }
    }

    @Test
    void recoversWhenAnotherClientSpendsTheSameQuota() throws Exception {
        StrictQuota quota = new StrictQuota(Algorithm.SLIDING, Style.PAIRS, "20/2s", "");
        try (Loopback server = Loopback.strict(quota)) {
            HttpRequest request = server.to("/").build();
            UpstreamLimiter ours = UpstreamLimiter.builder().build();
            ours.send(Loopback.CLIENT, request, discarding());

            UpstreamLimiter theirs = noRetries().build();
            assertThat(callers(theirs, Sender.SEND, 1, caller -> request)).containsOnly(200);

            // Whether we meet a refusal here depends on the machine's speed; that all get through does not.
            assertThat(callers(ours, Sender.SEND_ASYNC, 1, caller -> request)).containsOnly(200);
            assertThat(quota.admitted()).hasSize(33);
            assertThat(quota.refused()).isLessThan(32);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"LOCK_FREE", "FIXED_WINDOW"})
    void meetsNoRefusalFromOurOwnFilter(Design design) throws Exception {
        Server jetty = new Server(Loopback.anyPort());
        try (LocalLimiter inbound = LocalLimiter.builder()
                .design(design)
                .limit(30, Duration.ofSeconds(1))
                .build()) {
            ServletContextHandler context = new ServletContextHandler();
            context.addFilter(
                    new FilterHolder(RateLimitFilter.builder(inbound).build()),
                    "/*",
                    EnumSet.of(DispatcherType.REQUEST));
            context.addServlet(new ServletHolder(new Empty()), "/*");
            jetty.setHandler(context);
            jetty.start();
            HttpRequest request = HttpRequest.newBuilder(
                            URI.create("http://127.0.0.1:" + jetty.getURI().getPort()))
                    .build();

            UpstreamLimiter outbound = noRetries().build();
            assertThat(callers(outbound, Sender.SEND, 5, caller -> request))
                    .hasSize(80)
                    .containsOnly(200);
            assertThat(outbound.remaining(Route.hostOf(request)).keySet()).containsExactlyElementsOf(inbound.limits());
        } finally {
            jetty.stop();
        }
    }

    private static List<Integer> callers(
            UpstreamLimiter limiter, Sender sender, int callsEach, IntFunction<HttpRequest> requestOf)
            throws Exception {
        List<Callable<Integer>> calls = new ArrayList<>();
        for (int call = 0; call < 16 * callsEach; call++) {
            HttpRequest request = requestOf.apply(call % 16);
            calls.add(() -> sender.send(limiter, request, discarding()).statusCode());
        }
        ExecutorService threads = Executors.newFixedThreadPool(16);
        try {
            List<Integer> statuses = new ArrayList<>();
            for (Future<Integer> status : threads.invokeAll(calls)) {
                statuses.add(status.get());
            }
            return statuses;
        } finally {
            threads.shutdownNow();
        }
    }

    private static final class Empty extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {
            response.setStatus(HttpServletResponse.SC_OK);
        }
    }
}

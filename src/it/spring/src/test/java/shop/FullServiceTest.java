package shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static shop.Shop.header;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import reactor.blockhound.BlockHound;

/**
 * Two instances with Security and Actuator, which share one Redis. Under WebFlux, BlockHound watches every test for a
 * blocking call that the library makes on an event loop.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FullServiceTest {
    private static final String XFF = "X-Forwarded-For";
    private static final String KEY = "X-Api-Key";
    private static final String REDIS = "--slidelog.store=redis";
    private static final String BUNDLE = "--spring.data.redis.ssl.bundle=redis";
    private static final List<Throwable> BLOCKED = new CopyOnWriteArrayList<>();

    private static TlsRedis redis;
    private static Shop one;
    private static Shop two;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        if (Shop.WEBFLUX) {
            BlockHound.install(hound -> hound.blockingMethodCallback(method -> {
                Throwable call = new Throwable(method.toString());
                if (Arrays.stream(call.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().startsWith("io.slidelog."))) {
                    BLOCKED.add(call);
                }
            }));
        }
        redis = new TlsRedis(folder);
        one = start(List.of(Stacks.Plans.class), REDIS, BUNDLE, "--management.endpoints.web.exposure.include=*");
        two = start(List.of(Stacks.ownRefusal()), REDIS, BUNDLE, "--slidelog.when-down=refuse");
    }

    private static Shop start(List<Class<?>> beans, String... arguments) {
        return Shop.start(
                Stream.concat(Stream.of(Stacks.security()), beans.stream()).toList(),
                Stream.of(List.of("--spring.config.import=classpath:full.yml"), redis.settings(), List.of(arguments))
                        .flatMap(List::stream)
                        .toArray(String[]::new));
    }

    @AfterEach
    void nothingBlockedAnEventLoop() {
        List<Throwable> calls = List.copyOf(BLOCKED);
        BLOCKED.clear();
        assertThat(calls).isEmpty();
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable each : new AutoCloseable[] {one, two, redis}) {
            if (each != null) {
                each.close();
            }
        }
    }

    private static String[] signedIn(String user, String address) {
        String credentials = Base64.getEncoder().encodeToString((user + ":pw").getBytes(StandardCharsets.UTF_8));
        return new String[] {"Authorization", "Basic " + credentials, XFF, address};
    }

    @Test
    void twoInstancesAdmitOneQuotaBetweenThem() {
        List<Integer> statuses = IntStream.range(0, 40)
                .parallel()
                .mapToObj(i ->
                        (i % 2 == 0 ? one : two).get("/api/x", KEY, "shared").statusCode())
                .toList();

        assertThat(statuses).containsOnly(200, 429).filteredOn(s -> s == 200).hasSize(10);
        var problem = one.get("/api/x", KEY, "shared");
        assertThat(header(problem, "Content-Type")).isEqualTo("application/problem+json");
        assertThat(problem.body()).contains("\"violated-policies\":[\"api:10/3600s\"]");
        assertThat(header(problem, "RateLimit")).startsWith("\"api:10/3600s\";a=0;w=");
        assertThat(header(problem, "X-RateLimit-Remaining")).isEqualTo("0");
        assertThat(two.get("/api/x", KEY, "shared").body()).isEqualTo("No, says api");
    }

    @Test
    void addressesAreLimitedBeforeAuthenticationAndUsersAfterIt() {
        assertThat(one.statuses(4, "/account/x", signedIn("ada", "192.0.2.10"))).containsExactly(200, 200, 200, 429);
        assertThat(two.statuses(2, "/account/x", signedIn("bob", "192.0.2.10"))).containsExactly(200, 429);
        assertThat(two.statuses(1, "/account/x", signedIn("eve", "192.0.2.10"))).containsExactly(429);

        // The address has spent four of its six: what a user's rule refused was given back.
        assertThat(two.statuses(3, "/account/x", signedIn("nobody", "192.0.2.10")))
                .containsExactly(401, 401, 429);
    }

    @Test
    void aResolverChoosesThePlan() {
        assertThat(header(one.get("/api/x", KEY, "pro-1"), "RateLimit-Policy"))
                .isEqualTo("\"api:12/3600s\";q=12;w=3600");
    }

    @Test
    void onlyFailedLoginsCount() {
        assertThat(Stream.of(200, 200, 200, 401, 401, 200)
                        .map(status ->
                                two.send("POST", "/login?status=" + status, "").statusCode()))
                .containsExactly(200, 200, 200, 401, 401, 429);
    }

    @Test
    void aDryRunNamesTheClientAndTheRule() {
        try (Console console = new Console()) {
            assertThat(two.statuses(2, "/api/search", XFF, "192.0.2.20")).containsOnly(200);

            assertThat(console.text()).contains("rule 'search' would have refused address:192.0.2.20");
        }
    }

    @Test
    void anOperatorSeesAndChangesARuleButNeverSeesAKey() throws Exception {
        String secret = "0123456789abcdef";
        try (Console console = new Console()) {
            assertThat(one.statuses(11, "/api/x", KEY, secret)).endsWith(200, 429);
            String shown = one.get("/actuator/slidelog").body();
            assertThat(shown).contains("\"limits\":[\"10/3600s\"]", "header:x-api-key:sha256=9f9f5111f7b27a78");
            assertThat(one.get("/actuator/metrics/slidelog.requests?tag=limiter:api&tag=result:refused")
                            .body())
                    .containsPattern("\"value\":[1-9]");

            assertThat(change("{\"limits\": \"11/1h\"}")).isEqualTo(200);
            assertThat(one.statuses(2, "/api/x", KEY, secret)).containsExactly(200, 429);
            assertThat(change("{\"reset\": \"header:X-Api-Key:" + secret + "\"}"))
                    .isEqualTo(200);
            assertThat(header(two.get("/api/x", KEY, secret), "X-RateLimit-Remaining"))
                    .isEqualTo("9");
            assertThat(change("{\"limits\": \"10/1h\"}")).isEqualTo(200);
            assertThat(change("{\"reset\": \"" + secret + "\"}")).isEqualTo(400);
            assertThat(change("{\"limits\": \"1/1h\", \"plan\": \"gold\"}")).isEqualTo(400);

            assertThat(redis.keys()).contains("slidelog:", ":api:");
            assertThat(shown + redis.keys() + console.text()).doesNotContain(secret);
        }
        assertThat(two.get("/actuator/slidelog").statusCode()).isEqualTo(404);
    }

    private static int change(String json) {
        return one.send("POST", "/actuator/slidelog/api", json).statusCode();
    }

    @Test
    void anUntrustedCertificateStopsStartUp() {
        try (Console console = new Console()) {
            assertThatException().isThrownBy(() -> start(List.of(), REDIS).close());

            assertThat(console.text()).contains("APPLICATION FAILED TO START", "spring.data.redis", "certificate");
        }
    }

    @Test
    void blockHoundSeesACallOnTheEventLoop() {
        assumeTrue(Shop.WEBFLUX);

        two.get("/", "Careless", "yes");

        assertThat(BLOCKED).isNotEmpty();
        BLOCKED.clear();
    }

    @Test
    void theLocalStoreIsAskedOnTheEventLoopWithoutBlockingIt() {
        assumeTrue(Shop.WEBFLUX);
        try (Shop local = start(
                List.of(),
                "--server.forward-headers-strategy=native",
                "--slidelog.trusted-proxies=",
                "--slidelog.rules[0].name=all",
                "--slidelog.rules[0].limits=2/1h",
                "--slidelog.rules[0].refund-on=4xx")) {
            assertThat(local.statuses(3, "/missing")).containsOnly(404);
            assertThat(local.statuses(2, "/", XFF, "192.0.2.1")).containsOnly(200);
            assertThat(local.statuses(1, "/", XFF, "192.0.2.2")).containsOnly(429);
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void anOutageShowsInTheHealthCheckAndInNoQuota() {
        assertThat(one.get("/actuator/health/slidelog").body()).contains("\"UP\"");

        redis.close();

        var allowed = one.get("/api/x", KEY, "outage");
        var refused = two.get("/api/x", KEY, "outage");
        assertThat(List.of(allowed.statusCode(), refused.statusCode())).containsExactly(200, 429);
        for (var response : List.of(allowed, refused)) {
            assertThat(response.headers().map().keySet()).noneMatch(name -> name.matches("(?i).*ratelimit.*"));
        }
        assertThat(one.get("/actuator/health/slidelog").body()).contains("\"DOWN\"", "\"error\"");
        assertThat(one.get("/actuator/slidelog/api").body()).contains("\"fallbacks\":1");
    }
}

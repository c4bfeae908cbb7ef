package io.slidelog.http;

import static io.slidelog.http.Service.rule;
import static io.slidelog.http.Service.rules;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The README's rule with no setting, in a JVM of its own. */
@Tag("long")
class FloodTest {
    private static final String FULL_LOGS = "full-logs";

    @ParameterizedTest
    @ValueSource(strings = {"200", "401"})
    @Timeout(300)
    void tenMillionMadeUpValuesFitASmallHeap(String status) throws Exception {
        floodIn("-Xmx128m", status);
    }

    /** Exact logs of all these requests would take well over this heap. */
    @Test
    @Timeout(300)
    void clientsWhoAllFillTheirLogsFitASmallHeap() throws Exception {
        assertThat(floodIn("-Xmx48m", FULL_LOGS)).contains("every limit holds", "reached 9000000");
    }

    private static String floodIn(String heap, String what) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process flood = new ProcessBuilder(
                        java, heap, "-cp", System.getProperty("java.class.path"), FloodTest.class.getName(), what)
                .redirectErrorStream(true)
                .start();
        try {
            String output = new String(flood.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(flood.waitFor()).as(output).isZero();
            return output;
        } finally {
            flood.destroyForcibly();
        }
    }

    public static void main(String[] args) {
        Service service = new Service();
        Rules rules = rules(rule("api", "60/60s", "1000/1d").key("header:X-Api-Key", "address"));
        long reached = 0;
        if (args[0].equals(FULL_LOGS)) {
            service.start(service.builder(rules));
            for (int minute = 0; minute < 600; minute++) {
                reached += service.reach(15_000, i -> visit(i).from("10.0." + i / 256 + "." + i % 256), 200);
                service.clock.advance(Duration.ofMinutes(1));
            }
        } else {
            service.start(Enforcer.builder(rules));
            reached = service.reach(10_000_000, FloodTest::visit, Integer.parseInt(args[0]));
        }
        System.out.println("reached " + reached);
    }

    private static Visit visit(int client) {
        return Visit.get("/").with("X-Api-Key", "key" + client);
    }
}

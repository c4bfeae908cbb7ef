package io.slidelog.bench.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.bench.report.Browser;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulatePageTest {
    private static Object drawn(Browser browser, String chart) {
        return browser.script(
                "return echarts.getInstanceByDom(document.getElementById(arguments[0])).getOption().series"
                        + ".map(s => s.name + ' ' + s.data[60][1]).join('; ')",
                chart);
    }

    @Test
    void drawsWhatIsChosenAndSaysWhereTheDefaultLoses(@TempDir Path folder) throws Exception {
        try (var browser = new Browser()) {
            var comparison = Comparison.simulate(
                    new Setup(1, 16, 20, 0.5), List.of(Scenario.STEADY, Scenario.HALVES, Scenario.SHARED));
            browser.open(
                    Files.writeString(folder.resolve("page.html"), comparison.html(Speed.rows(1, SpeedTest.NANOS, 2))));

            assertThat(browser.text("#verdict h2")).isEqualTo("The default meets its target in 4 of 5 phases");
            assertThat(browser.text("#verdict tbody tr:last-child"))
                    .contains("Four clients", "missed", "Netflix Vegas, windowed (");
            assertThat(browser.text("#speed tbody tr")).contains("Vegas (default)", "50.0", "0.50x");
            assertThat(drawn(browser, "limit"))
                    .asString()
                    .startsWith("Workers 16; Vegas")
                    .doesNotContain("Fixed");

            browser.click("option[value=halves]").click("input[value=Fixed]");
            assertThat(drawn(browser, "limit")).asString().contains("Workers 8;", "Fixed 20;");
            assertThat(drawn(browser, "goodput")).asString().contains("Attainable 400;", "No limit 0");
            assertThat(drawn(browser, "p99")).asString().contains("Target 112.9");
            assertThat(browser.texts("div[data-scenario]:not([hidden]) thead tr:first-child th"))
                    .containsExactly("Limiter", "before, 20 to 40 s", "halved, 50 to 80 s", "returned, 90 to 120 s");
            browser.screenshot("simulate-desktop");

            assertThat(browser.width(390).dark(true).scrollsSideways()).isFalse();
            browser.screenshot("simulate-phone");
            assertThat(browser.errors()).isEmpty();
        }
    }
}

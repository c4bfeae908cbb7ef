package io.slidelog.bench.replay;

import static io.slidelog.bench.replay.ReplayTest.log;
import static io.slidelog.bench.replay.ReplayTest.question;
import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.bench.report.Browser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayPageTest {
    private static Browser browser;

    @TempDir
    private Path folder;

    @BeforeAll
    static void start() {
        browser = new Browser();
    }

    @AfterAll
    static void stop() {
        if (browser != null) {
            browser.close();
        }
    }

    private void open(Replay replay) throws IOException {
        browser.width(1280).dark(false).open(Files.writeString(folder.resolve("index.html"), replay.html()));
    }

    @Test
    void theExampleHasFiguresAndChartsAtEveryWidth() throws IOException {
        open(Replay.of(log(ExampleLog.text()), question("10/60s", "30/60s", "500/1h")));
        assertThat(browser.text("#clients")).isEqualTo("319");
        assertThat(browser.texts("#rules tbody tr")).hasSize(9);
        assertThat(browser.texts("#sparing tbody tr")).hasSize(2);
        assertThat(browser.texts("#timeline svg text")).contains("refused at 10/60s");
        assertThat(browser.texts("#curve svg text")).contains("10/60s", "per 3600s");
        assertThat(browser.text("#clients-0 td")).isEqualTo("203.0.113.7");
        assertThat((Long) browser.script("return document.querySelector('#curve svg').clientWidth"))
                .isGreaterThan(1000);
        browser.screenshot("replay");

        browser.click("#limit option[value='1']");
        assertThat(browser.text(".clients")).contains("203.0.113.99").doesNotContain("203.0.113.7");
        browser.width(390).dark(true).screenshot("replay-phone");
        assertThat(browser.scrollsSideways()).isFalse();

        browser.click("#limit option[value='2']");
        assertThat(browser.text(".clients")).contains("Nobody is refused at 500/3600s");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void theLogsTextStaysText() throws IOException {
        String markup = "</script><img src=x onerror=window.ran=1>${7*7}&amp;";
        String line = "{\"ts\":1700000000,\"ip\":\"" + markup + "\\u202e\\ud800" + "w".repeat(100) + "\"}\n";
        open(Replay.of(log(line + line + markup), question("1/60s")));
        assertThat(browser.text("#clients-0 td")).startsWith(markup + "\\u{202e}");
        assertThat(browser.text("#skipped")).endsWith(markup);
        assertThat(browser.texts("img")).isEmpty();
        assertThat(browser.script("return window.ran")).isNull();
        assertThat(browser.width(390).scrollsSideways()).isFalse();
        assertThat(browser.errors()).isEmpty();
    }
}

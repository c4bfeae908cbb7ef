package io.slidelog.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.bench.page.Page;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PageTest {
    private static final String MARKUP = "</script><!--<img src=x onerror=\"window.ran=1\">";

    record Sample(String text, double count) {}

    @Test
    void textStaysTextInTheTitleTheBodyTheDataAndAChart(@TempDir Path folder) throws Exception {
        var sample = new Sample(MARKUP, 1234567.5);
        Path file = folder.resolve("a page.html");
        Files.writeString(file, Page.render(PageTest.class, "sample", MARKUP, sample, sample));

        try (var browser = new Browser()) {
            browser.open(file);
            assertThat(browser.texts("h1, #text, #scripted")).containsExactly(MARKUP, MARKUP, MARKUP);
            assertThat(browser.text("#count")).isEqualTo("1,234,567.5");
            assertThat(browser.texts("#chart svg text")).contains(MARKUP);
            assertThat(browser.texts("img")).isEmpty();
            assertThat(browser.width(390).dark(true).scrollsSideways()).isFalse();
            assertThat(browser.errors()).isEmpty();

            browser.script("console.error('planted')");
            assertThat(browser.errors()).singleElement().asString().contains("planted");
        }
    }
}

package io.slidelog.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.bench.results.Cell.Dispatch;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Profile;
import io.slidelog.bench.results.Requirements;
import io.slidelog.bench.results.Skipped;
import io.slidelog.bench.results.WorkloadInfo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;

class ReportPageTest {
    private static final String MARKUP = "</script><img src=x onerror=\"window.ran=1\">'\"";
    private static final String ANSWER = ".answer:not([hidden]) ";
    private static final String RANKING = ".ranking:not([hidden]) ";
    private static final String FLAME = ".flame:not([hidden]) ";

    private static Browser browser;
    private static Path full;
    private static String summary;

    @BeforeAll
    static void sendThePageAloneToAColleague(@TempDir Path folder) throws Exception {
        browser = new Browser();
        Path page = Report.write(FullRun.runs().store(folder.resolve("run")));
        summary = Files.readString(page.resolveSibling("summary.md"));
        full = Files.copy(page, folder.resolve("from a colleague.html"));
    }

    @AfterAll
    static void quit() {
        if (browser != null) {
            browser.close();
        }
    }

    @AfterEach
    void theConsoleIsClean() {
        browser.driver().switchTo().defaultContent();
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void opensOnTheAnswerThatTheSummaryGives() {
        browser.open(full);
        assertThat(browser.texts("section:first-of-type " + ANSWER + "h2")).containsExactly("Use lock-free");
        assertThat(browser.texts(ANSWER + ".bars span")).startsWith("lock-free", "100 ns", "hash-locked", "500 ns");
        assertThat(summary).contains("## Use lock-free", browser.text(ANSWER + ".why"));
        assertThat(browser.text(".advice:not([hidden]) pre")).contains(".design(lock-free)");
        assertThat(browser.text(".advice:not([hidden]) .losses")).contains("hash-locked is faster", "hot-open");
        assertThat(browser.texts(RANKING + "tr.pick td:first-child")).containsExactly("3. lock-free");
        assertThat(browser.texts(RANKING + "tr.reference td:first-child"))
                .containsExactly("pool", "lock-free-batch", "floor");
        assertThat(browser.texts(".chart svg")).hasSize(5);
        assertThat(browser.text("#redis")).contains("sliding-log", "75%");
    }

    @Test
    void theAnswerFollowsTheSwitches() {
        browser.open(full).click("#workload [value=hot-open]");
        assertThat(browser.texts(ANSWER + "h2")).containsExactly("Use hash-locked");
        assertThat(browser.text(".advice:not([hidden]) pre")).contains(".design(hash-locked)");

        browser.click("#threads [value='1']");
        assertThat(browser.text(RANKING + "h3")).startsWith("hot-open, direct, 1 thread");
        assertThat(browser.text(ANSWER + ".why")).contains("76.0 ns");

        browser.click("#priority [value=idle-memory]");
        assertThat(browser.text(ANSWER + "h2")).isEqualTo("Use lock-free");

        browser.click("#priority [value=speed]").click("#workload [value=zipf]").click("#need [value=approximate]");
        assertThat(browser.text(ANSWER + "h2")).isEqualTo("A tie: token-bucket and fixed-window");
        assertThat(browser.click(".ruled-out:not([hidden]) summary").text(".ruled-out:not([hidden])"))
                .contains("guava: refuses early");
    }

    @Test
    void aCombinationThatWasNotMeasuredGivesWayToOneThatWas() {
        browser.open(full).click("#workload [value=returning]");
        assertThat(browser.text(RANKING)).contains("not measured", "it would not fit the heap");

        browser.click("#dispatch [value=tasks]");
        assertThat(browser.text(RANKING + "h3")).startsWith("uniform, tasks, 2 threads");
        assertThat(browser.text("#workload :checked")).isEqualTo("uniform");
    }

    @Test
    void showsFlameGraphsWithNoOtherFileAndFlagsAnEmptyOne() {
        browser.open(full);
        assertThat(browser.texts(FLAME + "tbody tr:first-child td")).containsExactly("Table.find", "60%");
        assertThat(browser.text(FLAME)).contains("1,500 samples of the itimer event");
        assertThat(framesDrawn()).contains("lock-free.tryAcquire");

        browser.click("#flame-kind [value=lock]");
        assertThat(browser.text(FLAME)).isEqualTo("No flame graph: no thread waited");
        assertThat(browser.texts("iframe")).isEmpty();

        browser.click("#flame-contender [value=guava]").click("#flame-kind [value=alloc]");
        assertThat(framesDrawn()).contains("guava.tryAcquire", "long[]");
    }

    @Test
    void fitsADesktopAndAPhone() {
        assertThat(browser.width(390).dark(true).open(full).scrollsSideways()).isFalse();
        assertThat(framesDrawn()).contains("lock-free.tryAcquire");
        assertThat(browser.width(1280).dark(false).scrollsSideways()).isFalse();
    }

    @Test
    void saysWhenNoneQualifiesAndWhenARunIsNoEvidence(@TempDir Path folder) throws Exception {
        var runs = new Runs().exact("a", 100).memory("a", 50, 900);
        runs.requirements = new Requirements(Requirements.Need.EXACT, 40L, null);
        runs.evidence = false;
        browser.open(Report.write(runs.store(folder)));
        assertThat(browser.text(".run-warning")).startsWith("No evidence");
        assertThat(browser.text("#recommendation"))
                .contains("None qualifies", "a: memory per idle key is 50.0 B, over the bound of 40.0 B")
                .doesNotContain("The code to paste");

        browser.open(Report.write(new Runs().store(folder)));
        assertThat(browser.text("#recommendation")).isEqualTo("Nothing was timed");
    }

    @Test
    void textFromTheResultsStaysText(@TempDir Path folder) throws Exception {
        var runs = new Runs();
        var cell = Runs.cell(MARKUP, Dispatch.DIRECT, 2);
        runs.cpu = MARKUP;
        runs.contenders.add(new Contender("a", Contender.Kind.USER, Contender.Promise.EXACT, MARKUP, MARKUP, MARKUP));
        runs.workloads.add(new WorkloadInfo(MARKUP, MARKUP));
        runs.skipped.add(new Skipped("a", MARKUP, cell, MARKUP));
        runs.time("a", cell, 1, 10, 11).latency("a", MARKUP, 5000);
        // The converter leaves out the start that a name shares with another, so the markup follows a letter.
        runs.profile(
                "a",
                Profile.Kind.CPU,
                "main;" + MARKUP + ";x" + MARKUP + ";y<!--<script>;Log.<init> 5\nmain;" + MARKUP + " 9\n");

        browser.open(Report.write(runs.store(folder)));
        assertThat(browser.texts("img")).isEmpty();
        assertThat(browser.text("pre")).isEqualTo(MARKUP);
        assertThat(browser.text("#workload :checked")).isEqualTo(MARKUP);
        assertThat(browser.text(FLAME + "td")).isEqualTo(MARKUP);
        assertThat(framesDrawn()).contains("x" + MARKUP, "y<!--<script>", "Log.<init>");

        browser.open(folder.resolve("flame/a/cpu.html"));
        assertThat(browser.texts("img")).isEmpty();
        assertThat(browser.script("return levels[2][0].title")).isEqualTo(MARKUP);
    }

    private static List<String> framesDrawn() {
        var driver = browser.driver();
        driver.manage().timeouts().implicitlyWait(Duration.ofSeconds(30));
        driver.switchTo().frame(driver.findElement(By.cssSelector("#flame-frame iframe")));
        driver.findElement(By.id("canvas"));
        assertThat((Long) browser.script("return canvasWidth")).isGreaterThan(300);
        var titles = (List<?>) browser.script("return levels.flat().map(frame => frame.title)");
        driver.switchTo().defaultContent();
        return titles.stream().map(String.class::cast).toList();
    }
}

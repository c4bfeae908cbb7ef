package io.slidelog.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
    @TempDir
    Path folder;

    private String summary(Runs runs) throws IOException {
        Report.write(runs.store(folder));
        return Files.readString(folder.resolve("summary.md"));
    }

    private Flame flame(String stacks) throws IOException {
        var runs = new Runs().exact("a", 1).profile("a", Profile.Kind.CPU, stacks);
        return Flame.draw(runs.store(folder), runs.profiles.get(0));
    }

    @Test
    void theSummaryHoldsTheRatiosAndTheCosts() throws Exception {
        assertThat(summary(FullRun.runs()))
                .contains(
                        "the fastest other sliding log | 5.00× | hash-locked 500 ns / lock-free 100 ns |",
                        "uniform, speed against the fastest peer library | 8.00× | guava",
                        "uniform, speed against global-lock | 6.00× |",
                        "over the floor's (less is better) | 1.25× |",
                        "zipf, speed against bucket4j | 12.0× |",
                        "hot, speed against the fastest peer library | 8.00× |",
                        "hot-open, speed against the fastest other exact design | 0.40× |",
                        "two threads over one | 1.90× | 1 thread 190 ns / 2 threads 100 ns |",
                        "tryAcquireAll over single calls | 2.00× |",
                        "random keys (less is better) | 1.50× | colliding 150 ns / uniform 100 ns |",
                        "| 1.00× | lock-free 1.17× / floor 1.17× |",
                        "longest call without GC (less is better) | 1.50× (measured once) |",
                        "lowest other limiter's over lock-free's | 0.72× (measured once) | token-bucket",
                        "lowest other exact limiter's over lock-free's | 25.0× (measured once) | hash-locked",
                        "| retained per key, at 1,000,000 keys of one request | 34.0 |",
                        "for a key at its limit | 9.00 |",
                        "| retained when empty | 2,048 |",
                        "| sliding-log | 2 | 30,000 | 27,516–32,484 | 75% |",
                        "4 (more threads than cores)",
                        "it would not fit the heap")
                .hasSizeLessThan(65_536);
    }

    @Test
    void aRatioIsLeftOutWithoutItsCellsAndMarkedWithinNoise() throws Exception {
        assertThat(summary(new Runs().exact("lock-free", 90, 110).exact("global-lock", 100, 120)))
                .contains("against global-lock | 1.10× (within noise) |", "redis-server is not on the PATH")
                .doesNotContain("peer library", "two threads over one", "Cost of lock-free");
    }

    @Test
    void theFilesDoNotDependOnTheLocale() throws Exception {
        var runs = new Runs().exact("lock-free", 12.5, 12.6).exact("b", 1234, 1235);
        runs.memory("b", 1.5, 2345).latency("b", "uniform", 12_345).profile("b", Profile.Kind.CPU, "a;b 1234\n");
        String summary = summary(runs);
        String page = Files.readString(folder.resolve("index.html"));
        Locale original = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr-TR"));
        try {
            assertThat(summary(runs)).isEqualTo(summary).contains("12.6 ns");
            assertThat(Files.readString(folder.resolve("index.html")).equals(page))
                    .isTrue();
        } finally {
            Locale.setDefault(original);
        }
    }

    @Test
    void textStaysTextInMarkdownAndInATerminal() throws Exception {
        var runs = new Runs();
        runs.cpu = "a|b\n# <img> [x](y)";
        runs.contenders.add(new Contender("a", Contender.Kind.USER, Contender.Promise.EXACT, "", "", "x\n```\n# y"));
        runs.time("a", Runs.cell("\u001b[2Jtrace", Runs.HEADLINE.dispatch(), 2), 1, 10, 11);

        assertThat(summary(runs))
                .contains("a\\|b \\# \\<img\\> \\[x\\](y)", "````java\nx\n```\n# y\n````\n")
                .doesNotContain("<img>");
        assertThat(Report.ranking(runs.results())).contains("trace").matches("[ -~\n]+");
    }

    @Test
    void stacksWithAByteOrderMarkAndCrlfGiveTheSameGraph() throws Exception {
        Flame clean = flame("a;b_[j] 3\na;c;b_[i] 3\na 2\n");

        assertThat(flame("\uFEFFa;b_[j] 3\r\n\r\na;c;b_[i] 3\r\na 2")).isEqualTo(clean);
        assertThat(clean.hottest().markdown()).contains("| b | 75% |\n| a | 25% |");
        assertThat(clean.doubt()).startsWith("Under 1,000 samples");
        assertThat(folder.resolve("flame/a/cpu.html")).content().contains("async-profiler");
    }

    @ParameterizedTest
    @CsvSource({"'', is empty", "a;b 0, is empty", "a;b, damaged at line 1", "a;;b 1, damaged", "a -1, damaged"})
    void aProfileThatIsEmptyOrDamagedIsFlaggedAndItsOldGraphGoes(String stacks, String reason) throws Exception {
        flame("a 1\n");
        Flame flame = flame(stacks);

        assertThat(flame.doubt()).startsWith("No flame graph").contains(reason);
        assertThat(flame.graph()).isEmpty();
        assertThat(folder.resolve("flame/a/cpu.html")).doesNotExist();
    }

    @Test
    void theDeepestStackIsDrawnAndADeeperOneIsFlagged() throws Exception {
        assertThat(flame("f;".repeat(2099) + "f 1").depth()).isEqualTo(2100);
        assertThat(flame("f;".repeat(2100) + "f 1").graph()).isEmpty();
    }

    @Test
    void nothingOutsideTheFolderIsReadOrWrittenThroughALink(@TempDir Path outside) throws Exception {
        var runs = new Runs().exact("a", 1).profile("a", Profile.Kind.CPU, "a 1\n");
        runs.profile("a", Profile.Kind.ALLOC, "a 1\n").store(folder);
        Path other = Files.writeString(outside.resolve("other"), "private 1\n");
        Files.delete(folder.resolve("flame/a/alloc.collapsed"));
        Files.delete(folder.resolve("flame/a/cpu.collapsed"));
        Files.createSymbolicLink(folder.resolve("flame/a/cpu.collapsed"), other);
        Files.createSymbolicLink(folder.resolve("summary.md"), other);

        assertThat(Files.readString(Report.write(folder)))
                .contains("leads out of the results", "alloc.collapsed is missing");
        assertThat(other).hasContent("private 1");
    }
}

package io.slidelog.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputFolderTest {
    @TempDir
    Path out;

    private static void put(Path folder, String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }

    private void previousRun() throws IOException {
        Files.write(
                out.resolve("results.json"), Resources.toByteArray(Resources.getResource("results/version-1.json")));
        for (String name :
                List.of("index.html", "flame/a/cpu.collapsed", "flame/a/cpu.html", "flame/mine.svg", "notes.txt")) {
            put(out, name, "old");
        }
    }

    private static void newRun(Path staging) throws IOException {
        for (String name : List.of("results.json", "index.html", "flame/b/cpu.collapsed")) {
            put(staging, name, "new");
        }
    }

    @Test
    void replacesThePreviousRunAndNothingElse() throws IOException {
        previousRun();
        new OutputFolder(out).replace(OutputFolderTest::newRun);
        try (Stream<Path> files = Files.walk(out)) {
            assertThat(files.map(file -> out.relativize(file).toString().replace('\\', '/')))
                    .containsExactlyInAnyOrder(
                            "",
                            "results.json",
                            "index.html",
                            "notes.txt",
                            "flame",
                            "flame/mine.svg",
                            "flame/b",
                            "flame/b/cpu.collapsed");
        }
        assertThat(out.resolve("index.html")).hasContent("new");
    }

    @Test
    void aFailureHalfwayPutsThePreviousRunBackAndKeepsTheNewOne() throws IOException {
        previousRun();
        put(out, "flame/b", "a file where a folder must go");
        assertThatThrownBy(() -> new OutputFolder(out).replace(OutputFolderTest::newRun))
                .hasMessageContaining("unfinished-");
        assertThat(out.resolve("index.html")).hasContent("old");
        assertThat(out.resolve("flame/a/cpu.collapsed")).hasContent("old");
        assertThat(out.resolve("results.json")).content().contains("formatVersion");
        assertThat(out).isDirectoryRecursivelyContaining("glob:**/new/results.json");
    }

    @Test
    void refusesToOverwriteSomebodyElsesPage() throws IOException {
        put(out, "index.html", "a home page");
        assertThatThrownBy(() -> new OutputFolder(out)).hasMessageContaining("not from a run");
    }
}

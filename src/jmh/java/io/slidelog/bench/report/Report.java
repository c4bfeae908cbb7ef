package io.slidelog.bench.report;

import io.slidelog.bench.results.Profile;
import io.slidelog.bench.results.Results;
import io.slidelog.bench.results.ResultsFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The views of a stored run. */
public final class Report {
    static final String TITLE = "Which rate limiter should this service run?";

    private Report() {}

    /**
     * Writes index.html, summary.md and a page for each flame graph into a folder of results, from its results.json and
     * collapsed stacks alone. The same input always gives the same files.
     *
     * @return the path of index.html, which needs no other file
     * @throws IOException with one line that names the cause, if results.json is damaged or of a newer format
     */
    public static Path write(Path folder) throws IOException {
        var figures = new Figures(ResultsFile.read(folder.resolve(ResultsFile.NAME)));
        var flames = new ArrayList<Flame>();
        for (Profile profile : figures.results().profiles()) {
            flames.add(Flame.draw(folder, profile));
        }
        List<Section> sections = Stream.of(
                        TimeSections.workloads(figures),
                        MeasureSections.audit(figures),
                        MeasureSections.latency(figures),
                        MeasureSections.memory(figures),
                        TimeSections.sweeps(figures),
                        MeasureSections.redis(figures),
                        Ratios.section(figures),
                        MeasureSections.contenders(figures),
                        RunFacts.section(figures.results()))
                .filter(section -> !section.blocks().isEmpty())
                .toList();
        Path page = folder.resolve("index.html");
        replace(page, ReportPage.render(figures, sections, flames));
        replace(folder.resolve("summary.md"), Summary.markdown(figures, sections));
        return page;
    }

    /** The headline ranking, the recommendation and any warnings, as lines for a terminal. */
    public static String ranking(Results results) {
        return Summary.terminal(new Figures(results));
    }

    /** Leaves either the old file or the new one, and never writes through a link. */
    static void replace(Path file, String text) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".part");
        Files.deleteIfExists(draft);
        try {
            Files.write(draft, text.getBytes(StandardCharsets.UTF_8), StandardOpenOption.CREATE_NEW);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}

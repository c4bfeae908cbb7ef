package io.slidelog.bench.report;

import io.slidelog.bench.page.Output;
import io.slidelog.bench.results.Profile;
import io.slidelog.bench.results.Results;
import io.slidelog.bench.results.ResultsFile;
import java.io.IOException;
import java.nio.file.Path;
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
        List<Section> sections = sections(figures);
        String summary = new Summary(figures).markdown(sections);
        Path page = folder.resolve("index.html");
        Output.write(page, ReportPage.render(figures, sections, flames));
        Output.write(folder.resolve("summary.md"), summary);
        return page;
    }

    /** The headline ranking, the recommendation with its margins, and any warnings, as lines for a terminal. */
    public static String ranking(Results results) {
        return new Summary(new Figures(results)).terminal();
    }

    static List<Section> sections(Figures figures) {
        var measures = new MeasureSections(figures);
        return Stream.of(
                        TimeSections.workloads(figures),
                        measures.audit(),
                        measures.latency(),
                        measures.memory(),
                        TimeSections.sweeps(figures),
                        RedisSection.of(figures.results().redis()),
                        Ratios.section(figures),
                        measures.contenders(),
                        RunFacts.section(figures))
                .filter(section -> !section.blocks().isEmpty())
                .toList();
    }
}

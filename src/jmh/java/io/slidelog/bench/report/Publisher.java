package io.slidelog.bench.report;

import io.slidelog.bench.page.Entry;
import io.slidelog.bench.page.Output;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Table.Kind;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Audit;
import io.slidelog.bench.results.Cell;
import io.slidelog.bench.results.Contender;
import io.slidelog.bench.results.Memory;
import io.slidelog.bench.results.ResultsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes a run's figures into the README and the docs, and draws the README's image. scripts/publish-reference calls it.
 *
 * <p>A page asks for figures with a line {@code <!-- figures: NAME -->}, and all from there to the line {@code <!-- end
 * of figures -->} is replaced. {@link #block} has the names.
 */
final class Publisher {
    private static final Pattern START = Pattern.compile("(?m)^<!-- figures: (.*) -->$");
    private static final String END = "<!-- end of figures -->";
    private static final List<String> CLASSICS =
            List.of("global-lock", "skip-list-racy", "skip-list-locked", "mpmc-queue");

    private final Figures figures;
    private final Wishes wishes;
    private final Timed pick;

    Publisher(Path run) throws IOException {
        figures = new Figures(ResultsFile.read(run));
        if (!figures.results().run().evidence() || figures.cells().isEmpty()) {
            throw new IOException(run + " is no evidence: publish a standard or longer run");
        }
        wishes = Wishes.of(figures.results().requirements());
        pick = Recommendation.of(figures, figures.headline(), wishes)
                .pick()
                .orElseThrow(() -> new IOException("no limiter qualifies in " + run));
    }

    /** Takes the folder of the run, and then that of the project. */
    public static void main(String[] args) {
        try {
            publish(Path.of(args[0]), Path.of(args[1]));
        } catch (IOException e) {
            System.err.println("publish-reference: " + e.getMessage());
            System.exit(2);
        }
    }

    /** Writes nothing until all of it has been worked out. */
    static void publish(Path run, Path project) throws IOException {
        var publisher = new Publisher(run);
        Map<Path, String> files = new LinkedHashMap<>();
        files.put(
                run.resolve("summary.md"), new Summary(publisher.figures).markdown(Report.sections(publisher.figures)));
        files.put(project.resolve("docs/flames.svg"), publisher.picture(run));
        for (Path page : pages(project)) {
            String text = Files.readString(page);
            if (START.matcher(text).find()) {
                files.put(page, publisher.fill(page, text));
            }
        }
        for (Map.Entry<Path, String> file : files.entrySet()) {
            Output.write(file.getKey(), file.getValue());
        }
    }

    static List<Path> pages(Path project) throws IOException {
        try (Stream<Path> docs = Files.list(project.resolve("docs"))) {
            return Stream.concat(Stream.of(project.resolve("README.md")), docs.sorted())
                    .filter(file -> file.toString().endsWith(".md"))
                    .toList();
        }
    }

    String fill(Path page, String text) throws IOException {
        var out = new StringBuilder();
        int done = 0;
        for (Matcher start = START.matcher(text); start.find(); ) {
            int end = text.indexOf(END, start.end());
            if (end < 0 || START.matcher(text.substring(start.end(), end)).find()) {
                throw new IOException(page + ": " + start.group() + " needs its " + END);
            }
            String block = block(start.group(1))
                    .orElseThrow(() -> new IOException(page + ": the run has nothing for " + start.group()));
            out.append(text, done, start.end()).append("\n\n").append(block).append('\n');
            done = end;
        }
        return out.append(text.substring(done)).toString();
    }

    private Optional<String> block(String name) {
        return switch (name) {
            case "run" -> Optional.of(Words.markdown(RunFacts.line(figures.results())) + "\n");
            case "headline" -> Optional.of(headline());
            case "service" -> figures.results().service().flatMap(this::service);
            case "margins" ->
                Optional.of(Margins.of(figures, pick.id(), wishes).table().markdown());
            case "losses" ->
                Optional.of(Summary.bullets(Losses.of(figures, Reading.all(figures), pick.id(), wishes.need())
                        .sentences()));
            default ->
                Report.sections(figures).stream()
                        .filter(section -> section.id().equals(name))
                        .findFirst()
                        .map(section -> String.join(
                                "\n",
                                section.blocks().stream()
                                        .map(block -> block.table().markdown())
                                        .toList()));
        };
    }

    private String headline() {
        var table = rivals(pick)
                .column(
                        "Memory per idle key",
                        Kind.NUMBER,
                        bytes(id -> figures.memory(id).map(Memory::idleBytesPerKey)));
        figures.results().audits().stream()
                .findFirst()
                .ifPresent(first -> table.column(
                        "Most let through in a window, at a limit of " + Words.count(first.permits()),
                        Kind.NUMBER,
                        row -> figures.audits(row.id()).stream()
                                .map(Audit::mostInWindow)
                                .max(Comparator.naturalOrder())
                                .map(most -> new Entry(Words.count(most)))
                                .orElse(Entry.ABSENT)));
        return table.build().markdown();
    }

    private Optional<String> service(Cell cell) {
        return figures.timed(pick.id(), cell)
                .map(ours -> rivals(ours)
                        .column("Admitted", Kind.NUMBER, row -> Ranking.admitted(figures, row))
                        .column(
                                "Memory per key",
                                Kind.NUMBER,
                                bytes(id -> figures.results().memoryInUse().stream()
                                        .filter(row -> row.contender().equals(id)
                                                && row.workload().equals(cell.workload()))
                                        .map(row -> row.bytesPerKey())
                                        .findFirst()))
                        .build()
                        .markdown());
    }

    /** The pick, the fastest other limiter that qualifies, and the other libraries. */
    private Table.Builder<Timed> rivals(Timed ours) {
        Optional<Timed> next = Recommendation.of(figures, ours.cell(), wishes).ranked().stream()
                .filter(row -> !row.equals(ours))
                .findFirst();
        return Table.of(figures.in(ours.cell()).stream()
                        .filter(row -> row.equals(ours)
                                || next.equals(Optional.of(row))
                                || row.contender().kind() == Contender.Kind.PEER)
                        .toList())
                .text("Limiter", Timed::id)
                .number("Time per request", row -> Words.nanos(row.nanos()))
                .column("Against " + ours.id() + " (95% interval)", Kind.NUMBER, row -> Ranking.relative(row, ours));
    }

    private static Function<Timed, Entry> bytes(Function<String, Optional<Double>> figure) {
        return row -> figure.apply(row.id()).map(Words::bytes).map(Entry::new).orElse(Entry.ABSENT);
    }

    private String picture(Path run) throws IOException {
        var rows = new ArrayList<>(List.of(pick));
        for (String id : CLASSICS) {
            rows.add(figures.timed(id, pick.cell()).orElseThrow(() -> new IOException("the run did not time " + id)));
        }
        return FlamePicture.render(
                run, figures.results().profiles(), rows.stream().distinct().toList());
    }
}

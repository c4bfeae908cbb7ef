package io.slidelog.bench.report;

import io.slidelog.bench.report.Table.Entry;
import io.slidelog.bench.report.Table.Row;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Profile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;
import one.convert.Arguments;
import one.convert.FlameGraph;

/**
 * One profile as the page shows it.
 *
 * @param note what was sampled, or why there is no graph
 * @param doubt why the graph should not be trusted; empty if it can be
 * @param graph the flame graph's own page, gzipped and in Base64; empty if there is none
 * @param depth of the deepest stack
 */
record Flame(
        String contender,
        String workload,
        String kind,
        String note,
        String doubt,
        String graph,
        int depth,
        Table hottest) {
    private static final Pattern LINE = Pattern.compile("(.+) ([0-9]{1,15})", Pattern.DOTALL);
    private static final Pattern FRAME_TYPE = Pattern.compile("_\\[[a-z01]]$");
    private static final int MAX_BYTES = 64 << 20;
    /** The converter recurses over frames, and async-profiler records at most 2,048 unless told otherwise. */
    private static final int MAX_DEPTH = 2100;

    private static final int ENOUGH_SAMPLES = 1000;
    private static final int HOTTEST = 8;

    /** Writes the profile's flame graph beside its stacks. Stacks that are missing, empty or damaged are flagged. */
    static Flame draw(Path folder, Profile profile) throws IOException {
        String path = profile.path();
        if (path == null) {
            return flagged(profile, String.valueOf(profile.reason()));
        }
        Path file = folder.resolve(path);
        if (!Files.isRegularFile(file)) {
            return flagged(profile, path + " is missing");
        }
        if (!file.toRealPath().startsWith(folder.toRealPath())) {
            return flagged(profile, path + " is a link that leads out of the results' folder");
        }
        Path page = folder.resolve(path.replace(".collapsed", ".html"));
        Files.deleteIfExists(page);
        if (Files.size(file) > MAX_BYTES) {
            return flagged(profile, path + " is larger than " + (MAX_BYTES >> 20) + " MiB");
        }

        var self = new HashMap<String, Long>();
        var stacks = new StringBuilder();
        int depth = 0;
        int number = 0;
        for (String line : new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
                .replace("\uFEFF", "")
                .lines()
                .toList()) {
            number++;
            if (line.isBlank()) {
                continue;
            }
            Matcher parts = LINE.matcher(line);
            String[] frames = parts.matches() ? parts.group(1).split(";", -1) : new String[0];
            if (frames.length == 0
                    || frames.length > MAX_DEPTH
                    || List.of(frames).contains("")) {
                return flagged(profile, path + " is damaged at line " + number);
            }
            depth = Math.max(depth, frames.length);
            self.merge(readable(frames[frames.length - 1]), Long.parseLong(parts.group(2)), Long::sum);
            stacks.append(line).append('\n');
        }
        long samples = self.values().stream().mapToLong(Long::longValue).sum();
        if (samples <= 0) {
            return flagged(profile, "the profile is empty");
        }

        // The converter does not escape its title; this one holds only the characters that a profile's path may.
        String html = convert(
                stacks.toString(), path.replaceAll("^flame/|\\.collapsed$", "").replace("/", ": "));
        Report.replace(page, html);
        boolean thin = profile.kind() == Profile.Kind.CPU && samples < ENOUGH_SAMPLES;
        return new Flame(
                profile.contender(),
                profile.workload(),
                Names.of(profile.kind()),
                Words.count(samples, "sample") + " of the " + profile.event() + " event, "
                        + Words.count(profile.threads(), "thread") + ". Click a frame to zoom in.",
                thin ? "Under " + Words.count(ENOUGH_SAMPLES) + " samples: the narrow frames are chance." : "",
                pack(html),
                depth,
                hottest(profile.kind(), self, samples));
    }

    private static Flame flagged(Profile profile, String reason) {
        return new Flame(
                profile.contender(),
                profile.workload(),
                Names.of(profile.kind()),
                "",
                "No flame graph: " + reason,
                "",
                0,
                new Table("", List.of(), List.of()));
    }

    private static String readable(String frame) {
        return FRAME_TYPE.matcher(frame).replaceFirst("");
    }

    private static String convert(String stacks, String title) throws IOException {
        var arguments = new Arguments();
        arguments.title = title;
        var graph = new FlameGraph(arguments);
        graph.parseCollapsed(new StringReader(stacks));
        var out = new ByteArrayOutputStream();
        graph.dump(out);
        String html = out.toString(StandardCharsets.UTF_8);
        // The converter puts frames' names in script strings as they are, where "</" or "<!" could end the script.
        int from = html.indexOf("const cpool = [");
        int to = html.lastIndexOf("unpack(cpool);");
        return html.substring(0, from)
                + html.substring(from, to).replace("</", "<\\/").replace("<!", "<\\!")
                + html.substring(to);
    }

    private static String pack(String html) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(html.getBytes(StandardCharsets.UTF_8));
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static Table hottest(Profile.Kind kind, Map<String, Long> self, long samples) {
        List<Row> rows = self.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
                .limit(HOTTEST)
                .map(frame -> new Row(
                        List.of(
                                new Entry(frame.getKey()),
                                new Entry(Words.percent((double) frame.getValue() / samples))),
                        false))
                .toList();
        String title =
                switch (kind) {
                    case CPU -> "Hottest frames";
                    case ALLOC -> "Most allocated";
                    case LOCK -> "Most contended";
                };
        return new Table("", List.of(Table.prose(title), Table.number("Own samples")), rows);
    }
}

package io.slidelog.bench.report;

import io.slidelog.bench.page.Output;
import io.slidelog.bench.page.Table;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.CollapsedStacks.Line;
import io.slidelog.bench.report.CollapsedStacks.Share;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Profile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * One profile as the report shows it.
 *
 * @param doubt why there is no graph, or why it should not be trusted; empty if it can be
 */
record Flame(
        String contender,
        String workload,
        String kind,
        String doubt,
        @Nullable Graph graph) {
    private static final int ENOUGH_SAMPLES = 1000;
    private static final int HOTTEST = 8;

    /**
     * A profile that could be drawn.
     *
     * @param finding where the time, the allocation or the waiting goes
     * @param path of the graph's own page, from the folder of results
     * @param packed that page, gzipped and in Base64
     * @param depth of the deepest stack
     */
    record Graph(String finding, String sampled, String path, String packed, int depth, Table hottest) {}

    /** Writes the profile's flame graph beside its stacks. Stacks that are missing, empty or damaged are flagged. */
    static Flame draw(Path folder, Profile profile) throws IOException {
        String kind = Names.of(profile.kind());
        String path = String.valueOf(profile.path()).replace(".collapsed", ".html");
        Path page = folder.resolve(path);
        try {
            CollapsedStacks stacks = CollapsedStacks.read(folder, profile);
            String finding = finding(profile.kind(), stacks);
            String html = FlamePage.render(title(profile), finding, stacks);
            Output.write(page, html);
            String sampled = Words.count(stacks.samples(), "sample") + " of the " + profile.event() + " event, "
                    + Words.count(profile.threads(), "thread") + ".";
            boolean thin = profile.kind() == Profile.Kind.CPU && stacks.samples() < ENOUGH_SAMPLES;
            return new Flame(
                    profile.contender(),
                    profile.workload(),
                    kind,
                    thin ? "Under " + Words.count(ENOUGH_SAMPLES) + " samples: the narrow frames are chance." : "",
                    new Graph(finding, sampled, path, pack(html), stacks.depth(), hottest(profile.kind(), stacks)));
        } catch (CollapsedStacks.Unusable e) {
            // An older graph would pass for this run's.
            if (profile.path() != null
                    && Files.exists(page)
                    && page.toRealPath().startsWith(folder.toRealPath())) {
                Files.delete(page);
            }
            return new Flame(profile.contender(), profile.workload(), kind, "No flame graph: " + e.getMessage(), null);
        }
    }

    private static String title(Profile profile) {
        String what =
                switch (profile.kind()) {
                    case CPU -> "CPU time";
                    case ALLOC -> "Allocation";
                    case LOCK -> "Lock contention";
                };
        return what + " of " + profile.contender() + " on " + profile.workload();
    }

    static String finding(Profile.Kind kind, CollapsedStacks stacks) {
        if (kind != Profile.Kind.CPU) {
            return (kind == Profile.Kind.ALLOC ? "The allocation sampled is " : "The waits sampled are for ")
                    + Words.list(stacks.by(Line::innermost).stream()
                            .limit(3)
                            .map(part -> part.of() + " (" + Words.percent(part.share()) + ")")
                            .toList())
                    + ".";
        }
        List<Share<Activity>> parts = stacks.by(Line::activity).stream()
                .filter(part -> part.share() >= 0.01)
                .toList();
        List<String> slight = Stream.of(Activity.LOCKS, Activity.COLLECTOR)
                .filter(activity -> parts.stream().noneMatch(part -> part.of() == activity))
                .map(Activity::label)
                .toList();
        String shares = Words.list(parts.stream()
                .map(part ->
                        Math.round(100 * part.share()) + "% to " + part.of().label())
                .toList());
        return "Of the CPU time, " + shares.replaceFirst(" to ", " goes to ") + "."
                + (slight.isEmpty() ? "" : " Under 1% goes to " + String.join(" or ", slight) + ".");
    }

    private static String pack(String html) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(bytes)) {
            out.write(html.getBytes(StandardCharsets.UTF_8));
        }
        return Base64.getEncoder().encodeToString(bytes.toByteArray());
    }

    private static Table hottest(Profile.Kind kind, CollapsedStacks stacks) {
        String title =
                switch (kind) {
                    case CPU -> "Hottest frames";
                    case ALLOC -> "Most allocated";
                    case LOCK -> "Most contended";
                };
        return Table.of(stacks.by(Line::innermost).stream().limit(HOTTEST).toList())
                .prose(title, Share::of)
                .number("Own samples", frame -> Words.percent(frame.share()))
                .build();
    }
}

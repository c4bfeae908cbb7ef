package io.slidelog.bench.report;

import io.slidelog.bench.page.Page;
import io.slidelog.bench.page.Words;
import io.slidelog.bench.report.CollapsedStacks.Line;
import io.slidelog.bench.report.Figures.Timed;
import io.slidelog.bench.results.Names;
import io.slidelog.bench.results.Profile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Several CPU flame graphs in one SVG image, for a reader who sees no HTML. Colours show what the time went to. */
final class FlamePicture {
    private static final int WIDTH = 960;
    /** Narrower frames are left out, which keeps the image small and its graphs low. */
    private static final double NARROWEST = 6;

    private record Panel(String title, String finding, int levels, List<Box> boxes) {}

    private record Box(String name, String activity, int level, double x, double width) {}

    private record Key(String activity, String label) {}

    private FlamePicture() {}

    /** A panel for each of these timings of one cell. */
    static String render(Path folder, List<Profile> profiles, List<Timed> rows) throws IOException {
        var panels = new ArrayList<Panel>();
        for (Timed row : rows) {
            CollapsedStacks stacks = stacks(folder, profiles, row);
            var boxes = new ArrayList<Box>();
            pile(stacks.lines(), 0, 0, (double) WIDTH / stacks.samples(), boxes);
            panels.add(new Panel(
                    row.id() + ": " + Words.nanos(row.nanos()) + " a request",
                    Flame.finding(Profile.Kind.CPU, stacks),
                    1 + boxes.stream().mapToInt(Box::level).max().orElse(0),
                    boxes));
        }
        List<Key> keys = Stream.of(Activity.values())
                .map(activity -> new Key(Names.of(activity), activity.label()))
                .toList();
        return Page.fill(FlamePicture.class, "flames", Map.of("width", WIDTH, "keys", keys, "panels", panels));
    }

    private static CollapsedStacks stacks(Path folder, List<Profile> profiles, Timed row) throws IOException {
        String missing = "the run has no CPU profile of " + row.id();
        Profile profile = profiles.stream()
                .filter(each -> each.kind() == Profile.Kind.CPU
                        && each.contender().equals(row.id())
                        && each.workload().equals(row.cell().workload()))
                .findFirst()
                .orElseThrow(() -> new IOException(missing));
        try {
            return CollapsedStacks.read(folder, profile);
        } catch (CollapsedStacks.Unusable e) {
            throw new IOException(missing + ": " + e.getMessage(), e);
        }
    }

    /** Adds the boxes of these stacks, which share their frames below this level, from {@code left} on. */
    private static void pile(List<Line> lines, int level, double left, double scale, List<Box> boxes) {
        List<Line> deeper = lines.stream()
                .filter(line -> line.frames().size() > level)
                .sorted(Comparator.comparing(line -> line.frames().get(level)))
                .toList();
        double x = left;
        for (List<Line> alike : Figures.groups(deeper, line -> line.frames().get(level))) {
            double width = scale * new CollapsedStacks(alike).samples();
            if (width >= NARROWEST) {
                List<String> frames = alike.get(0).frames().subList(0, level + 1);
                boxes.add(new Box(frames.get(level), Names.of(Activity.of(frames)), level, x, width));
                pile(alike, level + 1, x, scale, boxes);
                x += width;
            }
        }
    }
}

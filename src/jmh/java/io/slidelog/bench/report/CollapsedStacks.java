package io.slidelog.bench.report;

import io.slidelog.bench.results.Profile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A profile's file, read and checked: each line is a stack, and the samples that were taken in it. */
record CollapsedStacks(List<Line> lines) {
    private static final Pattern LINE = Pattern.compile("(.+) ([0-9]{1,15})", Pattern.DOTALL);
    private static final Pattern FRAME_TYPE = Pattern.compile("_\\[[a-z01]]$");
    private static final int MAX_BYTES = 64 << 20;
    /** The converter recurses over frames, and async-profiler records at most 2,048 unless told otherwise. */
    private static final int MAX_DEPTH = 2100;

    /** The frames are outermost first, and without the profiler's marks for compiled, inlined and so on. */
    record Line(String text, List<String> frames, long samples) {
        String innermost() {
            return frames.get(frames.size() - 1);
        }

        Activity activity() {
            return Activity.of(frames);
        }
    }

    /** Some of the samples, from 0 to 1. */
    record Share<T>(T of, double share) {}

    /** Says why a profile has no graph. */
    static final class Unusable extends Exception {
        private static final long serialVersionUID = 1;

        Unusable(String reason) {
            super(reason);
        }
    }

    static CollapsedStacks read(Path folder, Profile profile) throws IOException, Unusable {
        String path = profile.path();
        if (path == null) {
            throw new Unusable(String.valueOf(profile.reason()));
        }
        Path file = folder.resolve(path);
        if (!Files.isRegularFile(file)) {
            throw new Unusable(path + " is missing");
        }
        if (!file.toRealPath().startsWith(folder.toRealPath())) {
            throw new Unusable(path + " is a link that leads out of the results' folder");
        }
        if (Files.size(file) > MAX_BYTES) {
            throw new Unusable(path + " is larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        var lines = new ArrayList<Line>();
        int number = 0;
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", "");
        for (String line : text.lines().toList()) {
            number++;
            if (line.isBlank()) {
                continue;
            }
            Matcher parts = LINE.matcher(line);
            List<String> frames = Stream.of(parts.matches() ? parts.group(1).split(";", -1) : new String[] {""})
                    .map(frame -> FRAME_TYPE.matcher(frame).replaceFirst(""))
                    .toList();
            if (frames.size() > MAX_DEPTH || frames.contains("")) {
                throw new Unusable(path + " is damaged at line " + number);
            }
            lines.add(new Line(line, frames, Long.parseLong(parts.group(2))));
        }
        var stacks = new CollapsedStacks(lines);
        if (stacks.samples() <= 0) {
            throw new Unusable("the profile is empty");
        }
        return stacks;
    }

    long samples() {
        return lines.stream().mapToLong(Line::samples).sum();
    }

    int depth() {
        return lines.stream().mapToInt(line -> line.frames().size()).max().orElse(0);
    }

    /** How the samples divide, the largest share first. */
    <T extends Comparable<T>> List<Share<T>> by(Function<Line, T> part) {
        double all = (double) samples();
        Map<T, Long> sums = lines.stream().collect(Collectors.groupingBy(part, Collectors.summingLong(Line::samples)));
        return sums.entrySet().stream()
                .map(sum -> new Share<>(sum.getKey(), sum.getValue() / all))
                .sorted(Comparator.comparingDouble((Share<T> each) -> -each.share())
                        .thenComparing(Share::of))
                .toList();
    }
}

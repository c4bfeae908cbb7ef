package io.slidelog.bench.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Nanoseconds along some steps, with a line for each contender. */
record Chart(String xTitle, String yTitle, List<String> steps, List<Line> lines) {
    /** A value is null where it was not measured. A reference line is dashed. */
    record Line(String name, boolean reference, List<@Nullable Double> values) {}
}

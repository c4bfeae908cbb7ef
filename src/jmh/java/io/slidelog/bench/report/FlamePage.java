package io.slidelog.bench.report;

import io.slidelog.bench.page.Page;
import io.slidelog.bench.report.CollapsedStacks.Line;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.Collectors;
import one.convert.Arguments;
import one.convert.FlameGraph;

/** A flame graph's own page: async-profiler's graph, under a heading and controls that a keyboard can work. */
final class FlamePage {
    private FlamePage() {}

    static String render(String title, String finding, CollapsedStacks stacks) throws IOException {
        var graph = new FlameGraph(new Arguments());
        graph.parseCollapsed(
                new StringReader(stacks.lines().stream().map(Line::text).collect(Collectors.joining("\n"))));
        var out = new ByteArrayOutputStream();
        graph.dump(out);
        String html = out.toString(StandardCharsets.UTF_8);

        int head = html.indexOf("</head>");
        int canvas = html.indexOf("<canvas");
        int names = html.indexOf("const cpool = [");
        int namesEnd = html.lastIndexOf("unpack(cpool);");
        int end = html.lastIndexOf("</body>");
        // The converter puts frames' names in script strings as they are, where "</" or "<!" could end the script.
        String drawing = html.substring(canvas, names)
                + html.substring(names, namesEnd).replace("</", "<\\/").replace("<!", "<\\!")
                + html.substring(namesEnd, end);
        return Page.fill(
                FlamePage.class,
                "flame",
                Map.of("head", html.substring(0, head), "title", title, "finding", finding, "drawing", drawing));
    }
}

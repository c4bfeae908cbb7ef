package io.slidelog.bench.replay;

import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;

/** The report for programs. Within a format version, fields are only ever added. */
final class ReplayJson {
    private static final int FORMAT_VERSION = 1;

    /** In ASCII, so that the output is the same, and harmless, in a terminal of any encoding. */
    private static final ObjectMapper JSON =
            JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

    private ReplayJson() {}

    static String render(Replay replay) throws IOException {
        List<ObjectNode> objects =
                replay.outcomes.stream().map(outcome -> object(replay, outcome)).toList();
        return JSON.writerWithDefaultPrettyPrinter().writeValueAsString(objects.size() == 1 ? objects.get(0) : objects);
    }

    private static ObjectNode object(Replay replay, Outcome outcome) {
        ObjectNode object = JSON.createObjectNode()
                .put("formatVersion", FORMAT_VERSION)
                .put("limit", outcome.limit().toString())
                .put("requests", replay.log.requests())
                .put("clients", replay.log.clients())
                .put("skippedLines", replay.log.reading().skippedLines())
                .put("from", replay.from().toString())
                .put("to", replay.to().toString())
                .put("admitted", outcome.exact().admitted())
                .put("refused", outcome.exact().refused())
                .put("refusedClients", outcome.exact().refusedClients());
        replay.log.reading().firstSkipped().ifPresent(first -> object.put("firstSkipped", first));
        object.putObject("smallestLimit")
                .put("spares99", outcome.smallestSparing(990))
                .put("spares999", outcome.smallestSparing(999))
                .put("sparesAll", outcome.smallestSparing(1000));
        object.putPOJO("rules", outcome.rules());
        ArrayNode clients = object.putArray("mostRefused");
        outcome.mostRefused(replay.top)
                .forEach(client -> clients.addObject()
                        .put("client", client.name())
                        .put("requests", client.requests())
                        .put("refused", client.refused())
                        .put("peak", client.peak())
                        .put("firstRefused", client.firstRefused().toString())
                        .put("lastRefused", client.lastRefused().toString()));
        object.putObject("timeline")
                .put("start", replay.timeline.start(0).toString())
                .put("stepSeconds", replay.timeline.stepSeconds())
                .putPOJO("requests", replay.timeline.requests())
                .putPOJO("refused", outcome.refusedByPeriod());
        return object;
    }
}

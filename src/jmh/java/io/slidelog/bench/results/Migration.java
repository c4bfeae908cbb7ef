package io.slidelog.bench.results;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** Brings the JSON of an earlier format up to date. What is damaged is left for the reader to name. */
final class Migration {
    private Migration() {}

    /** Version 1 knew one JVM, one limit and {@code tryAcquire} on {@code long} keys, and its samples took no turns. */
    static void fromVersion1(ObjectNode results) {
        results.put("formatVersion", 2).putArray("memoryInUse");
        JsonNode environment = results.path("environment");
        MeasuringJvm jvm = MeasuringJvm.of(
                environment.path("jdk").asText(), environment.path("collector").asText(), List.of());
        results.putArray("jvms")
                .addObject()
                .put("name", jvm.name())
                .put("jdk", jvm.jdk())
                .put("collector", jvm.collector())
                .set("arguments", environment.get("jvmArguments"));
        for (JsonNode timing : results.path("timings")) {
            if (timing instanceof ObjectNode fields) {
                fields.put("paired", false);
            }
        }
        for (JsonNode cell : results.findValues("cell")) {
            if (cell instanceof ObjectNode fields) {
                fields.put("call", "try").put("keyType", "long").put("jvm", 0).putArray("otherLimits");
            }
        }
    }
}

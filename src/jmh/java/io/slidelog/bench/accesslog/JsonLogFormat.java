package io.slidelog.bench.accesslog;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** JSON Lines. Each line gives its best field of each kind; numbers are read as text, so that no nanosecond is lost. */
final class JsonLogFormat {
    /** Without escape=json, nginx writes \x22 and the like. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER)
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .enable(JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    /** Clients choose the names of headers, so only this many characters of paths are remembered. */
    private static final int MAX_KNOWN_CHARS = 100_000;

    private static final int MAX_DEPTH = 8;

    private final LogFields fields;
    private final LogTimes times = new LogTimes();
    private final Field root;
    private int knownChars;

    /** A path, with its place in each list of names or -1. */
    private final class Field {
        final String path;
        final int timeRank;
        final int clientRank;
        final int forwardedRank;
        final int unit;
        final Map<String, Field> children = new HashMap<>();
        final Map<String, String> formatByClient = new HashMap<>();

        Field(String path) {
            String plain = LogFields.plain(path);
            this.path = path;
            timeRank = fields.times().indexOf(plain);
            clientRank = fields.clients().indexOf(plain);
            forwardedRank = fields.forwarded().indexOf(plain);
            unit = LogFields.unit(plain);
        }

        Field child(String name) {
            Field child = children.get(name);
            if (child == null) {
                child = new Field(path.isEmpty() ? name : path + "." + name);
                if (knownChars < MAX_KNOWN_CHARS) {
                    knownChars += child.path.length() + 1;
                    children.put(name, child);
                }
            }
            return child;
        }
    }

    /** The best value of one kind so far. */
    private final class Best {
        int rank = Integer.MAX_VALUE;
        Field field = root;
        String value = "";

        void offer(int rank, Field field, JsonParser json) throws IOException {
            if (rank < 0 || rank > this.rank) {
                return;
            }
            String text = json.getText().strip();
            if (LogEntry.isPresent(text)) {
                // A header that was sent twice is an array, and means the joined list.
                value = rank == this.rank && json.getParsingContext().inArray() ? value + "," + text : text;
                this.rank = rank;
                this.field = field;
            }
        }
    }

    private final class Line {
        final Best time = new Best();
        final Best client = new Best();
        final Best forwarded = new Best();
        String logger = "";

        void visit(JsonParser json, Field field, int depth) throws IOException {
            JsonToken token = json.currentToken();
            if (depth > MAX_DEPTH) {
                json.skipChildren();
            } else if (token == JsonToken.START_OBJECT) {
                for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                    json.nextToken();
                    visit(json, field.child(name), depth + 1);
                }
            } else if (token == JsonToken.START_ARRAY) {
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    visit(json, field, depth + 1);
                }
            } else if (field.path.equals("logger")) {
                logger = json.getText();
            } else if (token != JsonToken.VALUE_NULL) {
                time.offer(field.timeRank, field, json);
                client.offer(field.clientRank, field, json);
                forwarded.offer(field.forwardedRank, field, json);
            }
        }
    }

    JsonLogFormat(LogOptions options) {
        fields = LogFields.json(options);
        root = new Field("");
    }

    LogEntry read(String text) throws UnreadableLine {
        Line line = new Line();
        try (JsonParser json = JSON.createParser(text)) {
            json.nextToken();
            line.visit(json, root, 0);
            if (text.indexOf('{', (int) json.currentLocation().getCharOffset()) >= 0) {
                throw new UnreadableLine("it holds more than one JSON object");
            }
        } catch (IOException e) {
            throw new UnreadableLine("it is not one whole JSON object");
        }
        // Caddy repeats a request in its error and debug entries.
        if (line.logger.startsWith("http.log.error") || line.logger.startsWith("http.handlers.")) {
            throw new UnreadableLine("it is not from Caddy's access logger");
        }
        if (line.time.value.isEmpty()) {
            throw new UnreadableLine("it has no time field that is known (name one with --time-field)");
        }
        if (line.client.value.isEmpty()) {
            throw new UnreadableLine("it has no client field that is known (name one with --key-field)");
        }
        Field time = line.time.field;
        String format = time.formatByClient.computeIfAbsent(
                line.client.field.path, client -> LogFields.describe("JSON Lines", time.path, client));
        return new LogEntry(format, times.parse(line.time.value, time.unit), line.client.value, line.forwarded.value);
    }
}

package io.slidelog.bench.accesslog;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns JSON that is not one object per line into such lines: an array, an array inside the wrapper of a cloud's export,
 * or indented objects as jq prints them. It holds one object at a time.
 */
final class JsonDocument {
    private static final String WRAPPERS = "records|events|logEvents|entries|logs|data|value|results?";
    private static final Pattern WRAPPER = Pattern.compile(WRAPPERS, Pattern.CASE_INSENSITIVE);
    private static final Pattern OPENING = Pattern.compile(
            "(?://.*+|\\s++)*+(?:\\[\\s*+\\{|\\{\\s*+\"(?:" + WRAPPERS
                    + ")\"\\s*+:\\s*+\\[\\s*+\\{|\\{[ \\t]*+[\\r\\n])",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern OTHER_LINE = Pattern.compile("[\\r\\n][^\\s\\[\\]{},\"/]");

    private final String source;
    private final JsonParser json;

    JsonDocument(String source, Reader text) throws IOException {
        this.source = source;
        json = JsonLogFormat.JSON.createParser(text);
    }

    /** Whether a file that starts so is such a document. */
    static boolean opens(String start) {
        return OPENING.matcher(start).lookingAt() && !OTHER_LINE.matcher(start).find();
    }

    /** The next object, or null at the end. */
    @Nullable
    LogLine next() throws IOException {
        try {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    long number = json.currentTokenLocation().getLineNr();
                    String object = object();
                    if (object != null) {
                        return new LogLine(number, object, "");
                    }
                } else if (token == JsonToken.FIELD_NAME) {
                    // What follows the array in a wrapper, such as a token for the next page.
                    json.nextToken();
                    json.skipChildren();
                }
            }
            return null;
        } catch (JsonProcessingException e) {
            throw new LogRefused(source + " is JSON that is damaged or unfinished at line "
                    + json.currentLocation().getLineNr() + ", column "
                    + json.currentLocation().getColumnNr());
        }
    }

    /** The object that starts here. Null if it is a wrapper, whose array is then open. */
    private @Nullable String object() throws IOException {
        boolean outermost = json.getParsingContext().getParent().inRoot();
        var text = new StringWriter();
        try (JsonGenerator copy = JsonLogFormat.JSON.createGenerator(text)) {
            copy.writeStartObject();
            for (int tokens = 1; !copy.getOutputContext().inRoot(); tokens++) {
                JsonToken token = json.nextToken();
                if (outermost
                        && tokens == 2
                        && token == JsonToken.START_ARRAY
                        && WRAPPER.matcher(json.currentName()).matches()) {
                    return null;
                } else if (token.isNumeric()) {
                    copy.writeNumber(json.getText());
                } else {
                    copy.copyCurrentEvent(json);
                }
                if (text.getBuffer().length() > LogLines.MAX_CHARS) {
                    throw new LogRefused(source + " has a JSON object of more than " + LogLines.MAX_CHARS
                            + " characters: write one request per line, as jq -c '.NAME[]' does");
                }
            }
        }
        return text.toString();
    }
}

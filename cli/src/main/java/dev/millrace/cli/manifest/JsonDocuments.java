package dev.millrace.cli.manifest;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads JSON values that follow one another. YAML's parser will not do, since it refuses JSON indented with tabs. */
final class JsonDocuments {
    private static final JsonMapper MAPPER = new JsonMapper();

    private final JsonParser parser;
    private final Map<String, Integer> lines = new HashMap<>();

    private JsonDocuments(JsonParser parser) {
        this.parser = parser;
    }

    static List<Document> read(String text) {
        try (JsonParser parser = MAPPER.createParser(text)) {
            return readAll(parser);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Document> readAll(JsonParser parser) throws IOException {
        List<Document> documents = new ArrayList<>();
        try {
            while (parser.nextToken() != null) {
                JsonDocuments reader = new JsonDocuments(parser);
                documents.add(new Document(reader.value("", 0), reader.lines, List.of()));
            }
        } catch (JacksonException e) {
            // What follows the first clause quotes the file, or advises on Jackson's settings.
            String cause = e.getOriginalMessage()
                    .replaceFirst("(?s)( \\(start marker| \\(for |: maybe a|: enable| in VALUE_).*", "")
                    .replaceFirst("(?s)^Unrecognized token.*", "text must be in double quotes");
            throw new SyntaxException(parser.currentLocation().getLineNr(), "is not valid JSON: " + cause);
        }
        return documents;
    }

    private JsonNode value(String path, int depth) throws IOException {
        lines.putIfAbsent(path, line());
        if (depth > Document.MAX_DEPTH) {
            throw SyntaxException.tooDeep(line());
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(path, depth);
            case START_ARRAY -> array(path, depth);
            default -> MAPPER.readTree(parser);
        };
    }

    private JsonNode object(String path, int depth) throws IOException {
        ObjectNode object = MAPPER.createObjectNode();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            String name = parser.currentName();
            String field = Document.field(path, name);
            if (object.has(name)) {
                throw SyntaxException.duplicate(line(), name, lines.getOrDefault(field, 1));
            }
            lines.put(field, line());
            parser.nextToken();
            object.set(name, value(field, depth + 1));
        }
        return object;
    }

    private JsonNode array(String path, int depth) throws IOException {
        ArrayNode array = MAPPER.createArrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            array.add(value(Document.item(path, array.size()), depth + 1));
        }
        return array;
    }

    private int line() {
        return parser.currentTokenLocation().getLineNr();
    }
}

package dev.millrace.crd.spec;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.UncheckedIOException;

/** Specs for tests, written as JSON with bare names and single quotes. */
public final class Specs {
    private static final JsonMapper RELAXED = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    private Specs() {}

    public static ObjectNode smallest() {
        return (ObjectNode) json("""
                {kafka: {bootstrapServers: 'kafka:9092'}, checkpoint: {location: 's3://checkpoints/prod'},
                 sources: [{name: 'orders', topic: 'orders', columns: [{name: 'ts', type: 'TIMESTAMP'}]}],
                 sinks: [{name: 'copy', topic: 'copy', sql: 'SELECT ts FROM orders'}]}""");
    }

    /** Sets the field at a JSON pointer, making the objects on the way. */
    public static ObjectNode set(ObjectNode spec, String pointer, String value) {
        JsonPointer field = JsonPointer.compile(pointer);
        spec.withObject(field.head()).set(field.last().getMatchingProperty(), json(value));
        return spec;
    }

    static JsonNode json(String text) {
        try {
            return RELAXED.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}

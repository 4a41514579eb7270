package dev.millrace.engine.checkpoint;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.engine.binary.UnreadableException;

/**
 * A stored JSON format: a record's fields, after a {@code version}. Renaming a component of the record changes the format.
 *
 * @param what names the format in messages
 */
public record StoredJson<T>(String what, int version, Class<T> type) {
    private static final String VERSION = "version";
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    public String write(T value) {
        ObjectNode fields = MAPPER.valueToTree(value);
        return MAPPER.createObjectNode().put(VERSION, version).setAll(fields).toString();
    }

    public T read(String json) {
        try {
            if (!(MAPPER.readTree(json) instanceof ObjectNode fields)
                    || !fields.path(VERSION).isInt()) {
                throw new UnreadableException(what + " has no format version");
            }
            int found = fields.remove(VERSION).intValue();
            if (found != version) {
                throw new UnreadableException(
                        what + " has format version " + found + ", and this release reads version " + version
                                + "; run the release that wrote it, or a later one");
            }
            return MAPPER.treeToValue(fields, type);
        } catch (JsonProcessingException e) {
            throw new UnreadableException(what + " is damaged: " + e.getOriginalMessage());
        }
    }
}

package dev.millrace.engine.checkpoint;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.engine.binary.UnreadableException;
import java.util.List;
import java.util.function.Consumer;

/**
 * A stored JSON format: a record's fields, after a {@code version}. Renaming a component of the record changes the format.
 *
 * @param what names the format in messages
 * @param migrations the first turns the fields of version 1 into those of version 2, and so on
 */
public record StoredJson<T>(String what, Class<T> type, List<Consumer<ObjectNode>> migrations) {
    private static final String VERSION = "version";
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    /** A format in its first version. */
    public StoredJson(String what, Class<T> type) {
        this(what, type, List.of());
    }

    private int version() {
        return migrations.size() + 1;
    }

    public String write(T value) {
        try {
            return MAPPER.writeValueAsString(new Versioned(version(), value));
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(e);
        }
    }

    private record Versioned(int version, @JsonUnwrapped Object fields) {}

    public T read(String json) {
        try {
            if (!(MAPPER.readTree(json) instanceof ObjectNode fields)
                    || !fields.path(VERSION).isInt()) {
                throw new UnreadableException(what + " has no format version");
            }
            int found = fields.remove(VERSION).intValue();
            if (found < 1 || found > version()) {
                throw new UnreadableException(
                        what + " has format version " + found + ", and this release reads up to version " + version()
                                + "; run the release that wrote it, or a later one");
            }
            migrations.subList(found - 1, migrations.size()).forEach(migration -> migration.accept(fields));
            return MAPPER.treeToValue(fields, type);
        } catch (JsonProcessingException e) {
            throw new UnreadableException(what + " is damaged: " + e.getOriginalMessage());
        }
    }
}

package dev.millrace.crd.spec;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;

/** Converts between a spec's records and its JSON. Neither way adds a default or changes a value. */
public final class SpecJson {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private SpecJson() {}

    public static JsonNode toJson(StreamingJobSpec spec) {
        return MAPPER.valueToTree(spec);
    }

    /** @param spec one that has passed the schema or {@link SpecValidator} */
    public static StreamingJobSpec fromJson(JsonNode spec) {
        return MAPPER.convertValue(spec, StreamingJobSpec.class);
    }
}

package dev.millrace.operator.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** The cluster's defaults as the status shows them. */
public final class ShownDefaults {
    private static final String HIDDEN = "(hidden)";

    private ShownDefaults() {}

    /** Hides the values of Kafka's properties and of the pod's variables and annotations, since any may be a secret. */
    public static JsonNode of(JsonNode defaults) {
        JsonNode shown = defaults.deepCopy();
        for (String map : List.of("/kafka/properties", "/pod/annotations")) {
            if (shown.at(map) instanceof ObjectNode values) {
                values.properties().forEach(value -> value.setValue(values.textNode(HIDDEN)));
            }
        }
        for (JsonNode variable : shown.at("/pod/env")) {
            if (variable instanceof ObjectNode fields && fields.has("value")) {
                fields.put("value", HIDDEN);
            }
        }
        return shown;
    }

    /**
     * The nearest that can be had to a job's fixed defaults once their ConfigMap is gone: what the status shows, with the
     * hidden parts from the operator's current defaults. The job's cluster and store stay what they were.
     */
    public static JsonNode recover(JsonNode shown, JsonNode current) {
        JsonNode recovered = shown.deepCopy();
        recover(recovered.path("kafka"), current.path("kafka"), "properties");
        recover(recovered.path("pod"), current.path("pod"), "annotations");
        recover(recovered.path("pod"), current.path("pod"), "env");
        return recovered;
    }

    private static void recover(JsonNode block, JsonNode current, String field) {
        if (block instanceof ObjectNode fields && fields.remove(field) != null && current.has(field)) {
            fields.set(field, current.get(field));
        }
    }
}

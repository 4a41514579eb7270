package dev.millrace.crd.spec;

import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Names that the API reserves for what this release cannot do. They are refused as such, and not as misspellings. */
final class Unsupported {
    private static final Map<Class<?>, Set<String>> FIELDS = Map.of(
            KafkaSpec.class, Set.of("auth", "tls"),
            SourceSpec.class, Set.of("kinesis", "kafka", "csv", "schemaRegistry", "primaryKey"),
            SinkSpec.class, Set.of("kafka", "csv", "schemaRegistry", "timestamp", "headers"),
            CheckpointSpec.S3.class, Set.of("caSecretName"));

    private static final Pattern FORMATS = Pattern.compile("csv|raw|avro|protobuf|debezium-json");
    private static final Map<String, Pattern> VALUES = Map.of(
            "from", Pattern.compile("key|timestamp|partition|offset|headers"), "format", FORMATS, "keyFormat", FORMATS);

    private Unsupported() {}

    static boolean field(Class<?> block, String name) {
        return FIELDS.getOrDefault(block, Set.of()).contains(name);
    }

    static boolean value(String field, String value) {
        Pattern reserved = VALUES.get(field);
        return reserved != null && reserved.matcher(value).matches();
    }
}

package dev.millrace.crd.job;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The home cluster.
 *
 * @param properties client properties, none of them owned by the engine or able to load classes or read files
 * @param replicationFactor of internal topics; null for the broker's default
 */
public record KafkaSettings(
        String bootstrapServers,
        Map<String, String> properties,
        String prefix,
        @Nullable Integer replicationFactor) {}

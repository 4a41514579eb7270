package dev.millrace.operator.model;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * What the chart sets for all jobs.
 *
 * @param defaults an object with any of {@code kafka}, {@code checkpoint} and {@code pod}
 */
public record ClusterSettings(JsonNode defaults, WorkerImage image, int maxParallelism) {}

package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** A stage, and its part of the slot arithmetic. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record StageStatus(
        @JsonPropertyDescription("The stage's name, which for a source stage is the source's.")
        String name,

        @JsonPropertyDescription("True if the stage reads a source, false if it reads a shuffle.")
        boolean source,

        @JsonPropertyDescription("The partitions of the topic that the stage reads.")
        int partitions,

        @JsonPropertyDescription("The slots planned for the stage.")
        int slots,

        @JsonPropertyDescription("The slots at work now.") int liveSlots,

        @JsonPropertyDescription("What keeps the stage from having more slots: partitions, maxPartitions, desired,"
                + " autoscale, maxParallelism, maxPods, or live while pods are missing.")
        String limitedBy) {}

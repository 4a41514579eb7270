package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** How far one partition has been processed. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record PartitionProgress(
        @JsonPropertyDescription("The stage that reads the partition.")
        String stage,

        @JsonPropertyDescription("The topic.") String topic,
        @JsonPropertyDescription("The partition.") int partition,
        @JsonPropertyDescription("The committed position.") long offset,

        @JsonPropertyDescription("The partition's readable end.")
        long end,

        @JsonPropertyDescription("The end less the position.")
        long lag) {}

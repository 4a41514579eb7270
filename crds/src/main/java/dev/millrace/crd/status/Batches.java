package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** The batches of the source stages, which are the ones whose bounds set the job's pace. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Batches(
        @JsonPropertyDescription("Batches with input that did not reach maxBytes, since the live slots started.")
        long endedByTime,

        @JsonPropertyDescription("Batches that reached maxBytes, since the live slots started.")
        long endedBySize,

        @JsonPropertyDescription("The one that was committed last.")
        Last last) {

    /** One batch. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Last(
            @JsonPropertyDescription("The records that it read.")
            long rows,

            @JsonPropertyDescription("Their size.") long bytes,

            @JsonPropertyDescription("How long it took, in milliseconds.")
            long durationMs) {}
}

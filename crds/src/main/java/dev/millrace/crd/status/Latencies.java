package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** What the records of the last minute took, over all workers. A time that no record has got through is absent. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Latencies(
        @JsonPropertyDescription("From when a record was read until it was processed.") @Nullable
        Percentiles processingLatencyMs,

        @JsonPropertyDescription("From a record's Kafka timestamp until it was read.") @Nullable
        Percentiles sourceQueuingLatencyMs,

        @JsonPropertyDescription("From a record's Kafka timestamp until its results were committed.") @Nullable
        Percentiles e2eLatencyMs) {

    /** In whole milliseconds. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Percentiles(
            @JsonPropertyDescription("The milliseconds that half of the records stayed within.")
            long p50,

            @JsonPropertyDescription("The same for 90%.") long p90,
            @JsonPropertyDescription("The same for 95%.") long p95,
            @JsonPropertyDescription("The same for 99%.") long p99) {}
}

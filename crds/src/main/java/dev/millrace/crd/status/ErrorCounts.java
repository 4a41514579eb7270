package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** Committed totals over all tasks. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record ErrorCounts(
        @JsonPropertyDescription("Rows that arrived after their window had closed.")
        long late,

        @JsonPropertyDescription("Rows too far ahead of the clock to move the watermark.")
        long future,

        @JsonPropertyDescription("Records without a value, which were skipped.")
        long tombstones) {}

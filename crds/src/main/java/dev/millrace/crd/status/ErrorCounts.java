package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;

/** Committed totals over all tasks. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record ErrorCounts(
        @JsonPropertyDescription("Rows that arrived after their window had closed.")
        long late,

        @JsonPropertyDescription("Rows too far ahead of the clock to move the watermark.")
        long future,

        @JsonPropertyDescription("Records without a value, which were skipped.")
        long tombstones,

        @JsonPropertyDescription("Bad records that were set aside.")
        long bad,

        @JsonPropertyDescription("Offsets that were passed over because their partition no longer had them.")
        long skipped,

        @JsonPropertyDescription("The last few bad records, oldest first.") @JsonSetter(nulls = Nulls.AS_EMPTY)
        List<BadRecord> recent) {

    /** Where a record failed and why. It never holds the record's content. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record BadRecord(
            @JsonPropertyDescription("When it failed.") String time,

            @JsonPropertyDescription("Its topic: a source's, or a shuffle.")
            String topic,

            @JsonPropertyDescription("Its partition.") int partition,
            @JsonPropertyDescription("Its offset.") long offset,

            @JsonPropertyDescription("The source, step or sink in which it failed.")
            String step,

            @JsonPropertyDescription("Why.") String cause) {}
}

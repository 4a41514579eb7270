package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** How many of something there are, against how many there should be. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Tally(
        @JsonPropertyDescription("How many there are now.") int live,

        @JsonPropertyDescription("How many there should be.")
        int planned,

        @JsonPropertyDescription("LIVE/PLANNED, as kubectl prints it.")
        String summary) {

    public static Tally of(int live, int planned) {
        return new Tally(live, planned, live + "/" + planned);
    }
}

package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The autoscaler's memory. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Scaling(
        @JsonPropertyDescription("When the stages were last measured.")
        String sampledAt,

        @JsonPropertyDescription("The stages.") List<Stage> stages) {

    /** One stage. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Stage(
            @JsonPropertyDescription("The stage's name.") String name,

            @JsonPropertyDescription("The slots that it asks for, of which other limits may grant fewer.")
            int slots,

            @JsonPropertyDescription("When that last changed.")
            String changedAt,

            @JsonPropertyDescription("How busy its busiest slot has been of late, in percent.")
            int busy,

            @JsonPropertyDescription("Its lag at the last sample, in milliseconds, if it was then short of slots.")
            @Nullable
            Long pressedLagMs,

            @JsonPropertyDescription("Since when fewer slots would have done.") @Nullable
            String calmSince) {}

    /** The slots that each stage asks for, by name. */
    public Map<String, Integer> widths() {
        return stages.stream().collect(Collectors.toMap(Stage::name, Stage::slots));
    }
}

package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** A spec in force that has yet to be healthy. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Trial(
        @JsonPropertyDescription("The spec before it, if that was ever healthy.")
        Ledger.@Nullable Accepted fallback,

        @JsonPropertyDescription("Since when it has had the chance. Absent during a pause or an outage.") @Nullable
        String since,

        @JsonPropertyDescription("What was wrong when its time ran out. Absent until then.")
        Ledger.@Nullable Cause failure,

        @JsonPropertyDescription("Why the spec before it cannot be put back.")
        Ledger.@Nullable Refused refused) {}

package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The lowest watermark of the job's tasks. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record WatermarkStatus(
        @JsonPropertyDescription("The watermark. Absent until there is one.") @Nullable
        String time,

        @JsonPropertyDescription("The input partition that holds it back, such as orders-3.") @Nullable
        String heldBy,

        @JsonPropertyDescription("True when all inputs are idle, so that time stands still.")
        boolean idle) {}

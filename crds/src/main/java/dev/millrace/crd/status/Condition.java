package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

/** A condition, in the form that Kubernetes' tools expect. */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Condition(
        @JsonPropertyDescription("Ready, Checkpointing or Degraded.")
        String type,

        @JsonPropertyDescription("True, False or Unknown.") String status,

        @JsonPropertyDescription("Why the condition has this status.")
        String reason,

        @JsonPropertyDescription("The reason in words.") String message,

        @JsonPropertyDescription("The generation of the spec that the condition describes.")
        long observedGeneration,

        @JsonPropertyDescription("When the status last changed.")
        String lastTransitionTime) {

    /** Every partition of every stage has a task that has restored its state. */
    public static final String READY = "Ready";

    public static final String CHECKPOINTING = "Checkpointing";

    /** Something is wrong, whether or not the job runs on. */
    public static final String DEGRADED = "Degraded";

    public boolean holds() {
        return status.equals("True");
    }
}

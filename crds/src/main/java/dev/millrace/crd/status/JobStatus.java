package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the operator last saw and decided. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record JobStatus(
        @JsonPropertyDescription(
                "Pending, Running, Recovering (some task is not running), Upgrading, Paused, Completed or Cancelled.")
        Phase phase,

        @JsonPropertyDescription("Why the job is in its phase, or what is wrong with it. Absent when all is well.")
        @Nullable
        String reason,

        @JsonPropertyDescription("The reason in words, with what to do.") @Nullable
        String message,

        @JsonPropertyDescription("The generation of the spec that this status describes.")
        long observedGeneration,

        @JsonPropertyDescription("Ready, Checkpointing and Degraded.")
        List<Condition> conditions,

        @JsonPropertyDescription("The image that the workers run.") @Nullable
        String image,

        @JsonPropertyDescription("The cluster's defaults as fixed at first start, with possible secrets hidden.")
        @Nullable
        JsonNode defaults,

        @JsonPropertyDescription("Advice about the spec in force, from the planner and from how the job runs.")
        List<String> warnings,

        @JsonPropertyDescription("Worker pods: those planned, and those that answer.")
        Tally pods,

        @JsonPropertyDescription("Slots of all stages: those planned, and those at work.")
        Tally slots,

        @JsonPropertyDescription("The live slots of the widest stage, for the scale subresource.")
        int replicas,

        @JsonPropertyDescription("The label selector of the worker pods, for the scale subresource.")
        String selector,

        @JsonPropertyDescription("The stages of the plan: one per source, and one per shuffle.")
        List<StageStatus> stages,

        @JsonPropertyDescription("Records not yet processed, over all stages. Absent unless every partition reports.")
        @Nullable
        Long lag,

        @JsonPropertyDescription(
                "The age of the oldest record that a task with lag has got to, by its Kafka timestamp. Absent if unknown.")
        @Nullable
        Long lagSeconds,

        @JsonPropertyDescription(
                "What the records of the last minute took. Absent if there were none, or unless every partition reports.")
        @Nullable
        Latencies latencies,

        @JsonPropertyDescription("The position in each partition; the 20 with the most lag if there are more.")
        List<PartitionProgress> progress,

        @JsonPropertyDescription("The job's event time. Absent for a job without one, or while it is not known.")
        @Nullable
        WatermarkStatus watermark,

        @JsonPropertyDescription("The newest checkpoint.") @Nullable
        LastCheckpoint lastCheckpoint,

        @JsonPropertyDescription("The newest savepoint.") @Nullable
        LastSavepoint lastSavepoint,

        @JsonPropertyDescription(
                "Which bound ends the source stages' batches. Absent until a live slot has committed one.")
        @Nullable
        Batches batches,

        @JsonPropertyDescription("Rows and records set aside over the job's life.") @Nullable
        ErrorCounts errors,

        @JsonPropertyDescription("How often a worker has started again without the operator asking.")
        long restarts,

        @JsonPropertyDescription("What the operator must remember when it restarts. Not meant for other readers.")
        Ledger ledger) {

    public Optional<Condition> condition(String type) {
        return conditions.stream()
                .filter(condition -> condition.type().equals(type))
                .findFirst();
    }
}

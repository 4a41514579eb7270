package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.Errand;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operator's memory of a job. Each step is written here before it is taken, so an operator that restarts carries on.
 * A revision is a spec with its defaults and image; its content is in a ConfigMap, since it may hold secrets.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Ledger(
        @JsonPropertyDescription("The spec in force. Absent until the job first starts.") @Nullable
        Accepted accepted,

        @JsonPropertyDescription("The newest spec, if it was refused.") @Nullable
        Refused refused,

        @JsonPropertyDescription("The errand that is under way, or waits to be tried again.") @Nullable
        Attempt attempt,

        @JsonPropertyDescription("How many errand pods have been named; the next takes the following number.")
        long errands,

        @JsonPropertyDescription("The last revision that may have created topics or files.") @Nullable
        String footprint,

        @JsonPropertyDescription("Why the workers are stopped, if they are.") @Nullable
        Stop stop,

        @JsonPropertyDescription("The worker pods whose restarts have been counted.")
        List<SeenWorker> workers,

        @JsonPropertyDescription("When the operator began to delete the job.") @Nullable
        String deletingSince) {

    public static final Ledger EMPTY = new Ledger(null, null, null, 0, null, null, List.of(), null);

    /** What is fixed about the spec in force. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Accepted(
            @JsonPropertyDescription("The revision.") String revision,

            @JsonPropertyDescription("The newest generation that had this revision.")
            long generation,

            @JsonPropertyDescription("Its restartNonce.") long restartNonce,
            @JsonPropertyDescription("Its trigger.") String trigger,

            @JsonPropertyDescription("Its checkpoint.location.")
            String checkpointLocation,

            @JsonPropertyDescription("The operator's worker image at first start, or at the last restartNonce.")
            String workerImage,

            @JsonPropertyDescription("That image's pull policy; empty for Kubernetes' default.")
            String workerImagePullPolicy) {

        public Accepted at(long newGeneration) {
            return new Accepted(
                    revision,
                    newGeneration,
                    restartNonce,
                    trigger,
                    checkpointLocation,
                    workerImage,
                    workerImagePullPolicy);
        }
    }

    /** A revision that is not worth trying again. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Refused(
            @JsonPropertyDescription("The revision.") String revision,
            @JsonPropertyDescription("Why it was refused.") Cause cause) {}

    /** One errand, over all its tries. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Attempt(
            @JsonPropertyDescription("The errand.") Errand errand,

            @JsonPropertyDescription("The revision that it runs with.")
            String revision,

            @JsonPropertyDescription("How many tries have failed.")
            int failures,

            @JsonPropertyDescription("Why the last try failed, or this one is stuck.") @Nullable
            Cause trouble,

            @JsonPropertyDescription("When the next try starts. Absent while one is under way.") @Nullable
            String retryAt,

            @JsonPropertyDescription("True if failing workers were stopped to make room for it.")
            boolean alone) {

        public Attempt stuck(Cause cause) {
            return new Attempt(errand, revision, failures, cause, null, alone);
        }

        public Attempt failed(Cause cause, String nextTry) {
            return new Attempt(errand, revision, failures + 1, cause, nextTry, alone);
        }

        /** Keeps the last try's trouble, so that the reason does not flicker while the same fault is found again. */
        public Attempt retried() {
            return new Attempt(errand, revision, failures, trouble, null, alone);
        }

        public Attempt leftAlone() {
            return new Attempt(errand, revision, failures, trouble, retryAt, true);
        }
    }

    /** A pause or a completion. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Stop(
            @JsonPropertyDescription("Paused or Completed.") Phase phase,
            @JsonPropertyDescription("Why.") Cause cause,

            @JsonPropertyDescription("The generation of the spec that stopped.")
            long generation,

            @JsonPropertyDescription("True once the committed positions are in the job record.")
            boolean sealed) {}

    /** A {@link Problem}, as it is stored. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Cause(
            @JsonPropertyDescription("The reason.") String reason,
            @JsonPropertyDescription("The reason in words.") String message) {

        private static final int MAX_MESSAGE = 4000;

        public static Cause of(Reason reason, String message) {
            return new Cause(
                    reason.name(),
                    message.length() > MAX_MESSAGE ? message.substring(0, MAX_MESSAGE) + "..." : message);
        }

        public static Cause of(Problem problem) {
            return of(problem.reason(), problem.message());
        }

        public boolean is(Reason other) {
            return reason.equals(other.name());
        }

        public boolean pauses() {
            return Arrays.stream(Reason.values()).filter(this::is).anyMatch(Reason::pauses);
        }
    }

    /** A worker pod, as last seen. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record SeenWorker(
            @JsonPropertyDescription("The pod's ordinal.") int ordinal,
            @JsonPropertyDescription("The pod's uid.") String uid,

            @JsonPropertyDescription("Its container's restart count.")
            int restarts) {}

    public Ledger withAccepted(Accepted value) {
        return new Ledger(value, refused, attempt, errands, footprint, stop, workers, deletingSince);
    }

    public Ledger withRefused(@Nullable Refused value) {
        return new Ledger(accepted, value, attempt, errands, footprint, stop, workers, deletingSince);
    }

    public Ledger withAttempt(@Nullable Attempt value) {
        return new Ledger(accepted, refused, value, errands, footprint, stop, workers, deletingSince);
    }

    /** Starts a try, under a pod name that has never been used. */
    public Ledger withNewTry(Attempt value) {
        return new Ledger(accepted, refused, value, errands + 1, footprint, stop, workers, deletingSince);
    }

    public Ledger withFootprint(String value) {
        return new Ledger(accepted, refused, attempt, errands, value, stop, workers, deletingSince);
    }

    public Ledger withStop(@Nullable Stop value) {
        return new Ledger(accepted, refused, attempt, errands, footprint, value, workers, deletingSince);
    }

    public Ledger withWorkers(List<SeenWorker> value) {
        return new Ledger(accepted, refused, attempt, errands, footprint, stop, value, deletingSince);
    }

    public Ledger withDeletingSince(String value) {
        return new Ledger(accepted, refused, attempt, errands, footprint, stop, workers, value);
    }
}

package dev.millrace.crd.status;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.Errand;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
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
        String deletingSince,

        @JsonPropertyDescription("Present until the spec in force has been healthy.") @Nullable
        Trial trial,

        @JsonPropertyDescription("The savepoints that were asked for and taken.")
        Saving saving,

        @JsonPropertyDescription("Since when the workers have been retired, with no errand to put them back to work.")
        @Nullable
        String retiredSince,

        @JsonPropertyDescription("Since when a worker has reported a deleted topic.") @Nullable
        String topicDeletedSince,

        @JsonPropertyDescription("What spec.autoscale has measured and chosen.") @Nullable
        Scaling scaling) {

    public static final Ledger EMPTY =
            new Ledger(null, null, null, 0, null, null, List.of(), null, null, Saving.NONE, null, null, null);

    /** A ledger from before there were savepoints has no {@code saving}. */
    public Ledger {
        saving = Objects.requireNonNullElse(saving, Saving.NONE);
    }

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
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Refused(
            @JsonPropertyDescription("The revision.") String revision,
            @JsonPropertyDescription("Why it was refused.") Cause cause,

            @JsonPropertyDescription("The generation at which it was refused.")
            long generation,

            @JsonPropertyDescription("Its spec.upgrade, unless that was absent.") @Nullable
            String upgrade) {}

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

            @JsonPropertyDescription("True if the workers are stopped for it.")
            boolean alone,

            @JsonPropertyDescription("True once the workers are being replaced by those of its revision.")
            boolean handover,

            @JsonPropertyDescription("When the first try began.") @Nullable
            String since,

            @JsonPropertyDescription("The spec's generation when the last try began.")
            long generation,

            @JsonPropertyDescription("The spec's savepoint.nonce then.")
            long nonce) {

        public static Attempt first(Errand errand, String revision, String since, long generation, long nonce) {
            return new Attempt(errand, revision, 0, null, null, false, false, since, generation, nonce);
        }

        public Attempt withTrouble(@Nullable Cause cause) {
            return new Attempt(errand, revision, failures, cause, null, alone, handover, since, generation, nonce);
        }

        public Attempt failed(Cause cause, String nextTry) {
            return new Attempt(
                    errand, revision, failures + 1, cause, nextTry, alone, handover, since, generation, nonce);
        }

        /** Keeps the last try's trouble, so that the reason does not flicker while the same fault is found again. */
        public Attempt retried(long newGeneration, long newNonce) {
            return new Attempt(
                    errand, revision, failures, trouble, null, alone, handover, since, newGeneration, newNonce);
        }

        public Attempt leftAlone() {
            return new Attempt(errand, revision, failures, trouble, retryAt, true, handover, since, generation, nonce);
        }

        public Attempt handedOver() {
            return new Attempt(errand, revision, failures, trouble, retryAt, alone, true, since, generation, nonce);
        }
    }

    /** A pause, a completion or a cancellation. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Stop(
            @JsonPropertyDescription("Paused, Completed or Cancelled.")
            Phase phase,

            @JsonPropertyDescription("Why.") Cause cause,

            @JsonPropertyDescription("The generation of the spec that stopped.")
            long generation,

            @JsonPropertyDescription("True if spec.state has been Paused since.")
            boolean requested,

            @JsonPropertyDescription("True once the committed positions are in the job record.")
            boolean sealed,

            @JsonPropertyDescription("True if the seal left a savepoint.")
            boolean saved,

            @JsonPropertyDescription("The savepoint.nonce that the seal began with.")
            long nonce,

            @JsonPropertyDescription("What the seal had to say.") @Nullable
            String note) {

        public static Stop of(Phase phase, Cause cause, long generation) {
            return new Stop(phase, cause, generation, false, false, false, 0, null);
        }

        public Stop asRequested() {
            return new Stop(phase, cause, generation, true, sealed, saved, nonce, note);
        }

        public Stop cancelled(Cause why) {
            return new Stop(Phase.Cancelled, why, generation, requested, sealed, saved, nonce, note);
        }

        public Stop afterSeal(boolean withSavepoint, long atNonce, @Nullable String remark) {
            return new Stop(phase, cause, generation, requested, true, withSavepoint, atNonce, remark);
        }

        public Stop unsealed() {
            return new Stop(phase, cause, generation, requested, false, false, 0, null);
        }
    }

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
        return edit(draft -> draft.accepted = value);
    }

    public Ledger withRefused(@Nullable Refused value) {
        return edit(draft -> draft.refused = value);
    }

    public Ledger withAttempt(@Nullable Attempt value) {
        return edit(draft -> draft.attempt = value);
    }

    /** Starts a try, under a pod name that has never been used. */
    public Ledger withNewTry(Attempt value) {
        return withAttempt(value).edit(draft -> draft.errands++);
    }

    public Ledger withFootprint(String value) {
        return edit(draft -> draft.footprint = value);
    }

    public Ledger withStop(@Nullable Stop value) {
        return edit(draft -> draft.stop = value);
    }

    public Ledger withWorkers(List<SeenWorker> value) {
        return edit(draft -> draft.workers = value);
    }

    public Ledger withDeletingSince(String value) {
        return edit(draft -> draft.deletingSince = value);
    }

    public Ledger withTrial(@Nullable Trial value) {
        return edit(draft -> draft.trial = value);
    }

    public Ledger withSaving(Saving value) {
        return edit(draft -> draft.saving = value);
    }

    public Ledger withRetiredSince(@Nullable String value) {
        return edit(draft -> draft.retiredSince = value);
    }

    public Ledger withTopicDeletedSince(@Nullable String value) {
        return edit(draft -> draft.topicDeletedSince = value);
    }

    public Ledger withScaling(@Nullable Scaling value) {
        return edit(draft -> draft.scaling = value);
    }

    private Ledger edit(Consumer<Draft> change) {
        Draft draft = new Draft(this);
        change.accept(draft);
        return draft.toLedger();
    }

    /** A copy that can be changed. */
    private static final class Draft {
        @Nullable
        Accepted accepted;

        @Nullable
        Refused refused;

        @Nullable
        Attempt attempt;

        long errands;

        @Nullable
        String footprint;

        @Nullable
        Stop stop;

        List<SeenWorker> workers;

        @Nullable
        String deletingSince;

        @Nullable
        Trial trial;

        Saving saving;

        @Nullable
        String retiredSince;

        @Nullable
        String topicDeletedSince;

        @Nullable
        Scaling scaling;

        Draft(Ledger from) {
            accepted = from.accepted;
            refused = from.refused;
            attempt = from.attempt;
            errands = from.errands;
            footprint = from.footprint;
            stop = from.stop;
            workers = from.workers;
            deletingSince = from.deletingSince;
            trial = from.trial;
            saving = from.saving;
            retiredSince = from.retiredSince;
            topicDeletedSince = from.topicDeletedSince;
            scaling = from.scaling;
        }

        Ledger toLedger() {
            return new Ledger(
                    accepted,
                    refused,
                    attempt,
                    errands,
                    footprint,
                    stop,
                    workers,
                    deletingSince,
                    trial,
                    saving,
                    retiredSince,
                    topicDeletedSince,
                    scaling);
        }
    }
}

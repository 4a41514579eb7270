package dev.millrace.operator.observe;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.crd.job.DesiredState;
import dev.millrace.crd.status.JobStatus;
import dev.millrace.crd.status.Ledger;
import dev.millrace.crd.status.Ledger.Cause;
import dev.millrace.operator.model.JobId;
import dev.millrace.operator.model.Revision;
import dev.millrace.operator.model.RevisionMaps;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that one decision about a job rests on.
 *
 * @param status null until the operator has written one
 * @param budget whether the workers' PodDisruptionBudget exists
 * @param rejections why the API server refused the last round's writes, by the object's name
 */
public record Observation(
        JobId job,
        long generation,
        JsonNode spec,
        boolean deleting,
        @Nullable JobStatus status,
        List<ConfigMap> revisionMaps,
        @Nullable SeenSet set,
        boolean budget,
        List<WorkerPod> workers,
        List<ErrandPod> errands,
        Map<String, Cause> rejections,
        Instant now) {

    public Ledger ledger() {
        return status == null ? Ledger.EMPTY : status.ledger();
    }

    /** Read without validation, so that a job can be stopped whatever else is wrong with its spec. */
    public DesiredState desiredState() {
        return switch (spec.path("state").asText()) {
            case "Paused" -> DesiredState.PAUSED;
            case "Cancelled" -> DesiredState.CANCELLED;
            default -> DesiredState.RUNNING;
        };
    }

    public long savepointNonce() {
        return spec.path("savepoint").path("nonce").asLong(0);
    }

    public Optional<ConfigMap> revisionMap(String revision) {
        String name = job.revisionMap(revision);
        return revisionMaps.stream()
                .filter(map -> map.getMetadata().getName().equals(name))
                .findFirst();
    }

    /** A stored revision, with what the resource's spec now asks of the job as a whole. */
    public Optional<Revision> revision(String id) {
        return revisionMap(id).flatMap(RevisionMaps::read).map(stored -> stored.withRequestsOf(spec));
    }

    public Optional<ErrandPod> errand(String name) {
        return errands.stream()
                .filter(errand -> errand.pod().name().equals(name))
                .findFirst();
    }

    /** The workers that run a revision, and are not on their way out. */
    public List<WorkerPod> workersOf(String revision) {
        return workers.stream()
                .filter(worker -> worker.pod().revision().equals(revision)
                        && !worker.pod().terminating())
                .toList();
    }

    /** Whether no worker runs, and none can start. */
    public boolean workersGone() {
        return set == null && workers.stream().allMatch(worker -> worker.pod().forced());
    }
}

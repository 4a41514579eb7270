package dev.millrace.cli.cluster;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.crd.status.JobStatus;
import dev.millrace.crd.status.LastSavepoint;
import java.util.Optional;

/** Has a job write a savepoint, unless it has stopped with one. The result is its location. */
public record Savepoint() implements Request {
    @Override
    public ObjectNode patch(Job job) {
        if (!job.hasStarted()) {
            throw ClusterException.fault(
                    job.name() + " has not started, so it has nothing to save: it is " + job.condition());
        }
        if (job.pausedItself() && !job.state().equals("Paused")) {
            throw ClusterException.fault(
                    job.name() + " is " + job.condition()
                            + ", and any edit of its spec would resume it. Pause it first, which also prints its savepoint if it has one");
        }
        ObjectNode spec = JsonNodeFactory.instance.objectNode();
        spec.putObject("savepoint").put("nonce", Math.max(nonce(job), served(job)) + 1);
        return spec;
    }

    @Override
    public Optional<String> result(Job asked, Job now) {
        // A later request is served by a later savepoint, which does for this one too.
        if (served(now) >= nonce(asked)) {
            return now.savepoint();
        }
        if (nonce(now) < nonce(asked)) {
            throw ClusterException.fault("someone has set the spec.savepoint.nonce of " + now.name()
                    + " back meanwhile, perhaps a GitOps tool");
        }
        if (now.stop()
                .filter(stop -> stop.sealed() && stop.nonce() >= nonce(asked))
                .isPresent()) {
            throw ClusterException.fault(now.name() + " has stopped without a savepoint: " + now.account());
        }
        return Optional.empty();
    }

    private static long nonce(Job job) {
        return job.spec().at("/savepoint/nonce").asLong();
    }

    private static long served(Job job) {
        return Optional.ofNullable(job.status())
                .map(JobStatus::lastSavepoint)
                .map(LastSavepoint::nonce)
                .orElse(0L);
    }
}

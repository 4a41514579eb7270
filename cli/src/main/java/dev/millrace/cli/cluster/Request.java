package dev.millrace.cli.cluster;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.crd.status.Phase;
import java.util.Optional;

/** Something that a user asks of a job: an edit of its spec, and the status that answers it. */
public interface Request {
    /**
     * @return a merge patch of the spec; empty if the spec asks for this already
     * @throws ClusterException if the job is in no state for it
     */
    ObjectNode patch(Job job);

    /**
     * @param asked the job just after the patch
     * @param now the job, with a status that describes its newest spec
     * @return what to print, once the request has been served
     * @throws ClusterException if it will not be
     */
    Optional<String> result(Job asked, Job now);

    static void checkAlive(Job job) {
        if (job.deleting()) {
            throw ClusterException.fault(job.name() + " is being deleted");
        }
        if (job.state().equals("Cancelled") || job.isIn(Phase.Cancelled)) {
            throw ClusterException.fault(job.name() + " is cancelled, which is final. "
                    + job.savepoint()
                            .map(location -> "A new job can go on from it with restoreFrom: " + location)
                            .orElse("Its status names no savepoint for a new job to go on from"));
        }
    }

    /** Throws if someone has set another {@code spec.state} meanwhile. */
    static void checkState(Job asked, Job now) {
        if (!now.state().equals(asked.state())) {
            throw ClusterException.fault("someone has set the spec.state of " + now.name() + " to " + now.state()
                    + " meanwhile, perhaps a GitOps tool");
        }
    }
}

package dev.millrace.cli.cluster;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.crd.status.Phase;
import java.time.Instant;
import java.util.Optional;

/**
 * Lets a paused job go on.
 *
 * @param skip whether it passes over the record or the gap that it paused at
 */
public record Resume(boolean skip, Instant now) implements Request {
    @Override
    public ObjectNode patch(Job job) {
        ObjectNode spec = JsonNodeFactory.instance.objectNode();
        if (skip) {
            checkSkippable(job);
            // Earlier resets may have left the spec, so only the time gives a nonce that none of them had.
            long nonce =
                    Math.max(now.getEpochSecond(), job.spec().at("/reset/nonce").asLong() + 1);
            spec.putObject("reset")
                    .put("nonce", nonce)
                    .put("to", "skip")
                    .putNull("source")
                    .putNull("state");
        }
        if (job.state().equals("Paused")) {
            spec.put("state", "Running");
        } else if (job.isIn(Phase.Completed)) {
            throw ClusterException.fault(
                    job.name() + " has completed, and is not paused; change spec.restartNonce to run it again");
        }
        if (job.pausedItself() && job.current().isPresent()) {
            spec.put("restartNonce", job.spec().path("restartNonce").asLong() + 1);
        }
        return spec;
    }

    private static void checkSkippable(Job job) {
        if (!job.canSkip()) {
            throw ClusterException.fault(job.name() + " has nothing to skip: it is " + job.condition()
                    + ", and --skip is for a job that has paused with TooManyBadRecords or OffsetOutOfRange");
        }
        if (job.current().isEmpty()) {
            throw ClusterException.fault("the operator has yet to see the last edit of " + job.name()
                    + ", which may resume it; look at its status again");
        }
    }

    @Override
    public Optional<String> result(Job asked, Job later) {
        Request.checkState(asked, later);
        if (later.isIn(Phase.Running) || later.isIn(Phase.Completed)) {
            return Optional.of(later.condition());
        }
        if (later.pausedItself() && !later.isRefused()) {
            throw ClusterException.fault(later.name() + " has paused again: " + later.account());
        }
        // A job that was paused by request goes on with the spec in force, if it has one.
        if (later.isRefused() && (later.isIn(Phase.Paused) || !later.hasStarted())) {
            throw ClusterException.fault(later.name() + " is " + later.account() + "\nIt goes on once that is mended");
        }
        return Optional.empty();
    }
}

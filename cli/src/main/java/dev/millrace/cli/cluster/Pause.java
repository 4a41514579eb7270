package dev.millrace.cli.cluster;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.crd.status.Phase;
import java.util.Optional;

/** Stops a job. The result is the location of the savepoint that the pause wrote, or empty text if it wrote none. */
public record Pause() implements Request {
    @Override
    public ObjectNode patch(Job job) {
        ObjectNode spec = JsonNodeFactory.instance.objectNode();
        return job.state().equals("Paused") ? spec : spec.put("state", "Paused");
    }

    @Override
    public Optional<String> result(Job asked, Job now) {
        Request.checkState(asked, now);
        if (!now.isIn(Phase.Paused) && !now.isIn(Phase.Completed)) {
            return Optional.empty();
        }
        return now.stop()
                .filter(stop -> stop.sealed() || !now.hasStarted())
                .map(stop -> stop.saved() ? now.savepoint().orElse("") : "");
    }
}

package dev.millrace.worker.watch;

import dev.millrace.connectors.kafka.Position;
import dev.millrace.crd.job.Source;
import dev.millrace.worker.slot.JobRuntime;
import dev.millrace.worker.slot.StageSignals;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies the offsets that this worker commits to each source's {@code consumerGroup}. It does so outside the
 * transaction, because a group that is there for lag monitors must never be able to stop the job.
 */
final class GroupMirror {
    private static final Logger LOG = LoggerFactory.getLogger(GroupMirror.class);

    private final JobRuntime runtime;
    private final Map<String, StageSignals> signals;
    private final Map<String, Map<Integer, Position>> unsent = new HashMap<>();
    private final Set<String> failing = new HashSet<>();

    GroupMirror(JobRuntime runtime, Map<String, StageSignals> signals) {
        this.runtime = runtime;
        this.signals = signals;
    }

    synchronized void copy() {
        for (Source source : runtime.job().sources()) {
            StageSignals stage = signals.get(source.name());
            String group = source.consumerGroup();
            if (stage != null && group != null) {
                Map<Integer, Position> positions = unsent.computeIfAbsent(source.name(), name -> new HashMap<>());
                stage.takeCommitted()
                        .forEach((partition, offset) -> positions.put(partition, new Position(offset, "")));
                if (!positions.isEmpty()) {
                    send(source, group, positions);
                }
            }
        }
    }

    private void send(Source source, String group, Map<Integer, Position> positions) {
        try {
            runtime.cluster().commit(group, source.topic(), positions);
            positions.clear();
            failing.remove(source.name());
        } catch (RuntimeException e) {
            if (failing.add(source.name())) {
                LOG.warn(
                        "Cannot copy the offsets of source {} to its consumerGroup, which must have no members and allow the job to commit: {}",
                        source.name(),
                        e.toString());
            }
        }
    }
}

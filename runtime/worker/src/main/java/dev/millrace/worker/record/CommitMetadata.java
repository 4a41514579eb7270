package dev.millrace.worker.record;

import dev.millrace.connectors.kafka.Position;
import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.engine.binary.UnreadableException;
import dev.millrace.engine.checkpoint.CheckpointRef;
import dev.millrace.engine.checkpoint.StoredJson;
import dev.millrace.engine.task.TaskFacts;
import java.util.List;

/**
 * What a task commits beside its offset.
 *
 * @param epoch counts the task's owners; 0 before the first
 * @param checkpoints the retained ones, newest first. A checkpoint exists only once it is named here
 */
public record CommitMetadata(long epoch, TaskFacts facts, List<CheckpointRef> checkpoints) {
    public static final CommitMetadata INITIAL = new CommitMetadata(0, TaskFacts.INITIAL, List.of());

    private static final StoredJson<CommitMetadata> FORMAT =
            new StoredJson<>("the committed offset's metadata", 1, CommitMetadata.class);

    /** @throws JobException if something other than this job committed the position */
    public static CommitMetadata of(Position position, String topic, int partition) {
        try {
            return FORMAT.read(position.metadata());
        } catch (UnreadableException e) {
            throw new JobException(
                    Reason.ProgressLost,
                    topic + "-" + partition + ": " + e.getMessage()
                            + ". Offsets of the job's own groups must not be reset from outside; start a job of another name",
                    e);
        }
    }

    public Position at(long offset) {
        return new Position(offset, FORMAT.write(this));
    }
}

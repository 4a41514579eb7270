package dev.millrace.engine.upgrade;

import dev.millrace.engine.binary.UnreadableException;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.state.StateStores;
import dev.millrace.engine.task.TaskContext;
import dev.millrace.engine.task.TaskHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes a task's first snapshot out of those of a drained job. */
public final class StateTransfer {
    private StateTransfer() {}

    /** The snapshots of one stage's old tasks. */
    public interface Parts {
        /** Puts one task's files into a folder that exists, and is empty. Leaves it so if the task has no snapshot. */
        void fetch(int oldPartition, Path emptyFolder) throws IOException;
    }

    /** @param folder missing or empty; it then holds a snapshot for the context's task */
    public static void write(
            Path folder,
            StatefulStage stage,
            TaskContext context,
            StateStores stores,
            StageLayout before,
            int partitionsBefore,
            Parts parts)
            throws IOException {
        if (partitionsBefore != context.shufflePartitions() || !before.shape().equals(stage.shape())) {
            throw new UnreadableException("the state of " + stage.name() + " cannot be carried over");
        }
        parts.fetch(context.partition(), Files.createDirectories(folder));
        TaskHistory.restart(folder, stage);
    }
}

package dev.millrace.worker.savepoint;

import dev.millrace.engine.checkpoint.Folders;
import dev.millrace.engine.checkpoint.StoredFile;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.state.StateStores;
import dev.millrace.engine.task.TaskContext;
import dev.millrace.engine.upgrade.StateTransfer;
import dev.millrace.worker.record.JobFolder;
import dev.millrace.worker.record.JobRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/** The state that a run's tasks begin with, until each has a checkpoint of its own. */
public record Inheritance(JobFolder folder, JobRecord record) {
    /**
     * Makes the task's first snapshot in the folder, whatever was there.
     *
     * @return false if the stage begins empty
     * @throws UnreadableException if the savepoint is damaged
     */
    public boolean write(Path into, StatefulStage stage, TaskContext context, StateStores stores) throws IOException {
        String origin = record.lineage().origin();
        if (origin == null || !record.lineage().inherited().contains(stage.name())) {
            return false;
        }
        var savepoints = new Savepoints(folder);
        Savepoint savepoint = savepoints.read(origin);
        List<Savepoint.Part> parts = Objects.requireNonNull(savepoint.state().get(stage.name()));
        Folders.delete(into);
        StateTransfer.write(
                into,
                stage,
                context,
                stores,
                Objects.requireNonNull(savepoint.layout().stages().get(stage.name())),
                parts.size(),
                (partition, target) -> {
                    for (StoredFile file : parts.get(partition).files()) {
                        file.fetch(
                                folder.store(),
                                savepoints.prefix(origin) + Savepoint.key(stage.name(), partition, file),
                                target);
                    }
                });
        return true;
    }
}

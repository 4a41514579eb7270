package dev.millrace.worker.slot;

import dev.millrace.crd.job.Problem;
import dev.millrace.crd.protocol.SlotLoad;
import dev.millrace.crd.protocol.TaskReport;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A slot, as other threads see it.
 *
 * @param live whether it is a member of its group
 */
public record SlotStatus(
        boolean live,
        List<TaskReport> tasks,
        @Nullable Problem problem,
        @Nullable String checkpointFailure,
        SlotLoad load) {
    public static final SlotStatus STARTING = new SlotStatus(false, List.of(), null, null, SlotLoad.NONE);
}

package dev.millrace.engine.plan;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a shuffle of its own. The operator's results are the pipeline's input.
 *
 * @param name {@code OWNER.KIND-ORDINAL}, such as {@code totals.aggregate-1}: the identity of its state
 * @param upstream the names of the stages that write to the shuffle
 * @param ttl how long state stays after it was last written, in processing time; null for as long as the operator needs it
 */
public record StatefulStage(
        String name,
        List<String> upstream,
        OperatorPlan operator,
        @Nullable Duration ttl,
        Pipeline pipeline,
        List<Output> outputs,
        Lineage lineage)
        implements Stage {

    /** Describes the rows in the shuffle and in the state. It is stored, so its wording must not change. */
    public String shape() {
        return operator.shape() + (ttl == null ? "" : " for " + ttl.toMillis() + " ms");
    }
}

package dev.millrace.engine.plan;

import dev.millrace.engine.data.RowConsumer;
import java.util.List;

/**
 * A pipeline that gives each output at most one row for each of its own, and leaves the numbers in that row as they are
 * until its next call. A task has less to hold back for it, and with one output, nothing.
 */
public record LinearPipeline(Pipeline code) implements Pipeline {
    @Override
    public RowConsumer instantiate(List<RowConsumer> outputs, Surroundings surroundings) {
        return code.instantiate(outputs, surroundings);
    }

    @Override
    public boolean runsUserCode() {
        return code.runsUserCode();
    }
}

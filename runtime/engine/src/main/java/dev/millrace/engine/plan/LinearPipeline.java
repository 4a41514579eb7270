package dev.millrace.engine.plan;

import dev.millrace.engine.data.RowConsumer;
import java.util.List;

/**
 * A pipeline that makes at most one row of each, for one output. Nothing can fail after that row is written, so a task
 * need not hold it back.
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

package dev.millrace.engine.plan;

import dev.millrace.engine.data.RowConsumer;
import java.util.List;

/** A stage's stateless operators, as generated code. */
public interface Pipeline {
    /**
     * Makes an instance for one task.
     *
     * @param outputs one for each of the stage's outputs, in order
     */
    RowConsumer instantiate(List<RowConsumer> outputs, Surroundings surroundings);

    /** Whether it calls users' functions, and so must be instantiated and run under a supervisor. */
    default boolean runsUserCode() {
        return false;
    }
}

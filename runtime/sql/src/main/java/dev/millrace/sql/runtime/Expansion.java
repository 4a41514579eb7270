package dev.millrace.sql.runtime;

import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Surroundings;

/** Gives the elements that a row is repeated for. An instance belongs to one task. */
public interface Expansion {

    /** Makes an instance for a task. */
    interface Factory {
        Expansion create(Surroundings surroundings);
    }

    /** Begins with a row's operands, which may be NULL, and which stay as they are until the next start. */
    void start(Row operands);

    /** Fills in the next element, or returns false if there is none. */
    boolean next(Row element);
}

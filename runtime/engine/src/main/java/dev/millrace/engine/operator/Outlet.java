package dev.millrace.engine.operator;

import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;

/**
 * Where a pipeline's rows leave a task. It takes a row at once, or in two steps, so that several rows can be written
 * all or not at all. Either way, a row for which it throws {@link BadRowException} leaves no trace.
 */
public interface Outlet extends RowConsumer {
    /** Does all that can fail, and changes nothing but the draft, whose entry is empty. Returns how many bytes it encoded. */
    int draft(Row row, Draft into);

    /** Never finds the row bad. */
    void write(Draft draft);
}

package dev.millrace.engine.reject;

import dev.millrace.engine.data.Row;

/** Writes a row as a JSON object, for a person to read. It belongs to one task. */
public interface RowPrinter {
    /** Leaves out the fields that are NULL, which include those that the plan never computed. */
    byte[] print(Row row);
}

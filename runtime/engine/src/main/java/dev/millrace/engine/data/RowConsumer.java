package dev.millrace.engine.data;

/** The next step for a row. The row and its slices are valid only during the call, and must not be changed. */
public interface RowConsumer {
    void accept(Row row);
}

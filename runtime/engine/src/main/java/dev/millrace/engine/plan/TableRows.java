package dev.millrace.engine.plan;

import dev.millrace.engine.data.RowConsumer;

/** A lookup table's content at one moment. It never changes: a refresh makes another instance. Safe for any thread. */
public interface TableRows {

    /** Passes on each row, with the table's columns in order. */
    void forEach(RowConsumer consumer);

    /** Reports that a join cannot use this version, and keeps an earlier one. The reason quotes no row. */
    default void reject(String reason) {}
}

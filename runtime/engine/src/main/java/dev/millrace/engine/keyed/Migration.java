package dev.millrace.engine.keyed;

import dev.millrace.engine.state.StoredEntry;

/** Rewrites the entries of one old task's store for an edited stage. */
public interface Migration {
    /** The entries of one bucket come one after another, in order. */
    void accept(StoredEntry entry);

    /** No more entries follow. */
    default void finish() {}
}

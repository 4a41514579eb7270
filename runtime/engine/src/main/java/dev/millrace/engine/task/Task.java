package dev.millrace.engine.task;

import dev.millrace.engine.data.BadRowException;

/**
 * One partition of one stage, used by one thread at a time. A method that throws {@link BadRowException} may have written
 * part of the record's output, so the caller discards the task and all that it wrote since the last commit.
 */
public interface Task extends AutoCloseable {
    /** Writes all that is held back: merged updates, combiners, partly filled frames, and a watermark that moved. */
    void flush();

    /** The facts to commit, after {@link #flush()}. */
    TaskFacts facts();

    @Override
    void close();
}

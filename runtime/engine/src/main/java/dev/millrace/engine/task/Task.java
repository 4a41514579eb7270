package dev.millrace.engine.task;

/**
 * One partition of one stage, used by one thread at a time. If a method throws, other than {@link SourceTask#process} for a bad record, the caller discards the task and all that it wrote since the last commit.
 */
public interface Task extends AutoCloseable {
    /** Writes all that is held back: merged updates, combiners, partly filled frames, and a watermark that moved. */
    void flush();

    /** Like {@link #flush}, but for the watermark, which costs a record in every partition of a shuffle. */
    void flushRows();

    /** The facts to commit, after {@link #flush()}. */
    TaskFacts facts();

    @Override
    void close();
}

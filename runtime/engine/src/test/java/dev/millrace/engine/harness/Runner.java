package dev.millrace.engine.harness;

/** Drives one task as a worker would. Its output reaches the {@link Broker} at a commit, and is lost in a crash. */
interface Runner extends AutoCloseable {
    /** Takes one record or does one step. Returns false if there is none. */
    boolean advance();

    /** Whether the last record has steps left. */
    default boolean isWithinARecord() {
        return false;
    }

    void commit();

    /** Drops the task, and goes on from the last commit with a new one. */
    void crash();

    @Override
    void close();
}

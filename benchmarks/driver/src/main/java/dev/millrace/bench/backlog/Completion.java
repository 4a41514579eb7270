package dev.millrace.bench.backlog;

/** What the driver must know of an engine to see one backlog through to a checkpoint. */
interface Completion {
    /**
     * Whether all the input is committed and the state checkpointed. Asked only while the engine is idle.
     *
     * @param committedAt when output was last committed
     */
    boolean isReached(long committedAt) throws Exception;
}

package dev.millrace.engine.reject;

import dev.millrace.engine.data.BadRowException;
import java.util.function.Supplier;

/**
 * Hears of the rows that one task leaves out, on the thread that runs it. A muted task says nothing. Bad records of a
 * source are not told here, since only the task's caller has them whole.
 */
public interface Rejections {
    /** Stops at the first bad row, and drops late ones. */
    Rejections STRICT = (cause, rows, json) -> {
        throw cause;
    };

    /**
     * A row or a result is bad. To return lets the task go on without it. To throw leaves the task in the middle of its
     * work, fit only to be closed.
     *
     * @param rows more than 1 for a partial aggregate
     * @param json valid during the call
     */
    void bad(BadRowException cause, long rows, Supplier<byte[]> json);

    /** The task has read so many more rows. It says so before each bad row, which they include, and at each flush. */
    default void read(long rows) {}

    /** Whether a bad row has ever been let pass. */
    default boolean hasPassedAny() {
        return false;
    }

    /** Whether the job has a place for late rows. It is the same for all of its tasks. */
    default boolean keepsLateRows() {
        return false;
    }

    /** Called only if {@link #keepsLateRows}. */
    default void late(byte[] json) {}
}

package dev.millrace.engine.operator;

import dev.millrace.engine.shuffle.FrameWriter;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The part of an operator that runs upstream: it turns a pipeline's rows into the entries that the operator reads. */
public interface ShuffleSender extends Outlet {
    /**
     * What a task gives its senders.
     *
     * @param watermark the task's, at the moment
     * @param budget the heap that a combiner may use
     * @param combines false if rows have to arrive one by one
     * @param linear whether the rows come from a {@link LinearPipeline}
     * @param sourceRow the source's current record as JSON, to send along with a row that may be late; empty if there is
     *     none, or no use for it
     */
    record Setup(
            FrameWriter frames,
            LongSupplier watermark,
            LongSupplier budget,
            boolean combines,
            boolean linear,
            Supplier<byte[]> sourceRow) {}

    /** Hands over all that it holds back. */
    default void flush() {}
}

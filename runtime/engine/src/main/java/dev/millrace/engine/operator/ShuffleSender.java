package dev.millrace.engine.operator;

import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.time.Watermarks;

/** The part of an operator that runs upstream: it turns a pipeline's rows into the entries that the operator reads. */
public interface ShuffleSender extends RowConsumer {
    /** The lowest watermark above this one that the operator must hear of at once. */
    long nextUrgent(long watermark);

    /** Hands over what must arrive before the watermark does. {@link Watermarks#END} asks for everything. */
    void release(long watermark);
}

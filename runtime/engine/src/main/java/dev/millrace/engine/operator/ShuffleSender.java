package dev.millrace.engine.operator;

import dev.millrace.engine.data.RowConsumer;

/** The part of an operator that runs upstream: it turns a pipeline's rows into the entries that the operator reads. */
public interface ShuffleSender extends RowConsumer {

    /** Hands over all that it holds back. */
    default void flush() {}
}

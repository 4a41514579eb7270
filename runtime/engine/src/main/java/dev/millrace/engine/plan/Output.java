package dev.millrace.engine.plan;

import dev.millrace.engine.data.Field;
import java.util.List;

/** Where a stage's pipeline sends rows. */
public sealed interface Output {

    /**
     * Rows for a sink's topic.
     *
     * @param key the key's fields, in the sink's order
     * @param updating whether a row replaces the previous one of its key, and a retraction that no row follows deletes it
     */
    record ToSink(String sink, List<Field> columns, List<Integer> key, boolean updating) implements Output {}

    /** Rows for one of the inputs, counted from 0, of the named {@link StatefulStage}. */
    record ToShuffle(String stage, int input) implements Output {}
}

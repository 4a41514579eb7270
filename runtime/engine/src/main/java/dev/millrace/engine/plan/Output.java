package dev.millrace.engine.plan;

import dev.millrace.engine.data.Field;
import java.util.List;

/** Where a stage's pipeline sends rows. */
public sealed interface Output {

    /**
     * Rows for a sink's topic.
     *
     * @param key the key's fields, in the sink's order
     * @param updating whether a row replaces the previous one of its key
     */
    record ToSink(String sink, List<Field> columns, List<Integer> key, boolean updating) implements Output {}

    /** Rows of the named {@link StatefulStage}'s input. */
    record ToShuffle(String stage) implements Output {}
}

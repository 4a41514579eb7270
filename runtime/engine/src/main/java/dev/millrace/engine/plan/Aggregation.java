package dev.millrace.engine.plan;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * GROUP BY over rows that are only ever inserted.
 *
 * <p>A result row is the key fields, then, with a window, its start and its end, then one field per call. Without a
 * window, each result replaces the previous one of its key. With one, each result is emitted once, when the window closes.
 *
 * @param input the rows that upstream pipelines send; the first {@code keyCount} fields are the key
 */
public record Aggregation(
        List<Field> input, int keyCount, @Nullable Tumble window, List<Call> calls) {

    /** The aggregate functions. */
    public enum Function {
        COUNT,
        SUM,
        MIN,
        MAX,
        AVG
    }

    /**
     * One aggregate.
     *
     * @param name for error messages, such as {@code SUM(amount)}
     * @param argument an input field; null for {@code COUNT(*)}
     */
    public record Call(
            String name, Function function, @Nullable Integer argument, DataType result) {}
}

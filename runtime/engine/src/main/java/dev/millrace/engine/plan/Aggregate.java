package dev.millrace.engine.plan;

import dev.millrace.engine.data.DataType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One call of an aggregate function. It skips NULL arguments.
 *
 * @param name for messages, such as {@code SUM(amount)}
 * @param argument an input field; null for {@code COUNT(*)}
 * @param separator for LISTAGG, and otherwise empty
 */
public record Aggregate(
        String name,
        Function function,
        @Nullable Integer argument,
        DataType result,
        boolean distinct,
        String separator) {

    /** The functions that the engine computes. The planner makes others out of them. */
    public enum Function {
        COUNT,
        SUM,
        MIN,
        MAX,
        AVG,
        FIRST_VALUE,
        LAST_VALUE,
        LISTAGG
    }

    /** Whether a few words can sum up any rows, whatever their order. */
    public boolean isCombinable() {
        return switch (function) {
            case COUNT, SUM, MIN, MAX, AVG -> !distinct;
            case FIRST_VALUE, LAST_VALUE, LISTAGG -> false;
        };
    }

    static String shape(List<Aggregate> calls) {
        return calls.stream()
                .map(call -> call.function + (call.distinct ? "(DISTINCT " : "(") + Objects.toString(call.argument, "*")
                        + (call.separator.isEmpty() ? "" : ", " + call.separator) + ") " + call.result)
                .toList()
                .toString();
    }
}

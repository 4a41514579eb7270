package dev.millrace.sql.expr;

import dev.millrace.engine.user.Callee;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user's function, bound to the types of its arguments. Values are as {@link dev.millrace.engine.user.JavaValues} has them. */
public interface ExternalFunction {
    Callee callee();

    /** How many calls it likes to be given together. */
    int batchSize();

    /** Makes it ready for the task whose supervisor runs this. */
    Instance open();

    /** The function within one task. */
    interface Instance {
        /** Gives a {@link BadRowException} in place of the result if the function fails on these arguments. */
        @Nullable
        Object call(@Nullable Object[] arguments);

        default List<@Nullable Object> callAll(List<@Nullable Object[]> calls) {
            return calls.stream().map(this::call).toList();
        }
    }
}

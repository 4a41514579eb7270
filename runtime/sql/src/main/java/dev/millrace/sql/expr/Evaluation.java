package dev.millrace.sql.expr;

import java.util.List;

/** How a {@link Call} gets its value. Operators and methods give NULL, without running, when an operand is NULL. */
public sealed interface Evaluation {
    /** A Java expression with a {@code %s} for each operand. It never holds text from the query. */
    record Operator(String java) implements Evaluation {}

    /**
     * A public method, which takes and returns boolean, long, double, Slice or BigDecimal, and may return null for NULL.
     * It reports bad data by BadRowException, or an overflow by ArithmeticException.
     *
     * @param settings for a static method, more arguments after the operands; otherwise the arguments of the owner's one
     *     constructor, which runs once per call and task, so that an instance can keep buffers
     */
    record Method(Class<?> owner, String name, List<Object> settings) implements Evaluation {}

    /**
     * A user's function, which is given NULLs too. The call's last operand is no argument: it ties the call to the row, so
     * that one with constant arguments is still made for each.
     */
    record External(ExternalFunction function) implements Evaluation {}

    /** The calls that look at NULL operands themselves, and evaluate no more of them than they need. */
    enum Form implements Evaluation {
        AND,
        OR,
        /** Pairs of a condition and a result, then the result if no condition holds. */
        CASE,
        COALESCE,
        IS_NULL,
        /** A conversion, then the value that it converts. Gives NULL if the first fails though the second does not. */
        TRY,
        /** An array, then an expression over {@link #ITEM} that gives bytes. The result is those of all elements, end to end. */
        EACH,
        /**
         * The content of the element that an EACH has reached. Its type is the element's if that is nested, and otherwise
         * BYTES, so loops that enclose each other have items of different types.
         */
        ITEM,
        CONCAT,
        CONCAT_WS
    }
}

package dev.millrace.sql.expr;

import dev.millrace.engine.data.DataType;
import org.jspecify.annotations.Nullable;

/** An expression over the row that a stage reads. Equal expressions always have equal values. */
public sealed interface Expr permits Call, Expr.Column, Expr.Element, Expr.Now, Expr.Literal, Expr.Null, Expr.Interval {
    DataType type();

    /** A field of the stage's input. */
    record Column(int index, DataType type) implements Expr {}

    /** A field of the current element of a step that repeats rows, such as UNNEST. */
    record Element(int expansion, int index, DataType type) implements Expr {}

    /** The task's clock, which is read once for each row. */
    record Now() implements Expr {
        @Override
        public DataType type() {
            return Types.TIMESTAMP;
        }
    }

    /**
     * A constant.
     *
     * @param value a Boolean; a Long for integers and times; a Double; a BigDecimal at the type's scale; or a String,
     *     which for BYTES is hexadecimal
     */
    record Literal(@Nullable Object value, DataType type) implements Expr {
        public static Literal of(boolean value) {
            return new Literal(value, Types.BOOLEAN);
        }

        public static Literal of(long value) {
            return new Literal(value, (int) value == value ? Types.INT : Types.BIGINT);
        }

        public static Literal of(String value) {
            return new Literal(value, Types.STRING);
        }
    }

    /** A bare NULL, which takes whichever type its function needs, and STRING if any will do. */
    record Null() implements Expr {
        @Override
        public DataType type() {
            return Types.STRING;
        }
    }

    /**
     * A constant interval of days to seconds. It is a function's operand and never a value, so it has no type.
     *
     * @param widensDate whether a DATE that it is added to becomes a TIMESTAMP, as with TIMESTAMPADD(HOUR, ...)
     */
    record Interval(long millis, boolean widensDate) implements Expr {
        public Interval(long millis) {
            this(millis, false);
        }

        @Override
        public DataType type() {
            throw new QueryException("an INTERVAL can only be added to a time, or subtracted from one");
        }
    }
}

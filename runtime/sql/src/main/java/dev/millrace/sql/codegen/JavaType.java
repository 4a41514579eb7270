package dev.millrace.sql.codegen;

import dev.millrace.engine.data.DataType;
import dev.millrace.sql.expr.Types;

/** How generated code holds the values of a SQL type. */
enum JavaType {
    BOOLEAN("boolean", "false", "Long"),
    LONG("long", "0L", "Long"),
    DOUBLE("double", "0.0", "Double"),
    SLICE("Slice", "((Slice) null)", "Slice"),
    BIG_DECIMAL("BigDecimal", "((BigDecimal) null)", "BigDecimal");

    private final String java;
    private final String zero;
    private final String accessor;

    JavaType(String java, String zero, String accessor) {
        this.java = java;
        this.zero = zero;
        this.accessor = accessor;
    }

    static JavaType of(DataType type) {
        return switch (type.storage()) {
            case LONG -> type.equals(Types.BOOLEAN) ? BOOLEAN : LONG;
            case DOUBLE -> DOUBLE;
            case SLICE -> SLICE;
            case BIG_DECIMAL -> BIG_DECIMAL;
        };
    }

    String java() {
        return java;
    }

    /** The value that goes with a NULL. */
    String zero() {
        return zero;
    }

    boolean isObject() {
        return this == SLICE || this == BIG_DECIMAL;
    }

    String read(String row, int field) {
        String stored = row + ".get" + accessor + "(" + field + ")";
        return this == BOOLEAN ? "(" + stored + " != 0L)" : stored;
    }

    String write(String row, int field, String value) {
        return row + ".set" + accessor + "(" + field + ", " + value + (this == BOOLEAN ? " ? 1L : 0L);" : ");");
    }
}

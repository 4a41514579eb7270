package dev.millrace.sql.expr;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.DataType.Kind;
import dev.millrace.engine.data.DataType.Storage;

/** The types without parameters, and the families that types fall into. */
public final class Types {
    public static final DataType BOOLEAN = DataType.of(Kind.BOOLEAN);
    public static final DataType INT = DataType.of(Kind.INT);
    public static final DataType BIGINT = DataType.of(Kind.BIGINT);
    public static final DataType FLOAT = DataType.of(Kind.FLOAT);
    public static final DataType DOUBLE = DataType.of(Kind.DOUBLE);
    public static final DataType STRING = DataType.of(Kind.STRING);
    public static final DataType BYTES = DataType.of(Kind.BYTES);
    public static final DataType DATE = DataType.of(Kind.DATE);
    public static final DataType TIME = DataType.of(Kind.TIME);
    public static final DataType TIMESTAMP = DataType.of(Kind.TIMESTAMP);

    private Types() {}

    public static boolean isInteger(DataType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> true;
            default -> false;
        };
    }

    public static boolean isExact(DataType type) {
        return isInteger(type) || type.kind() == Kind.DECIMAL;
    }

    public static boolean isApproximate(DataType type) {
        return type.storage() == Storage.DOUBLE;
    }

    public static boolean isNumeric(DataType type) {
        return isExact(type) || isApproximate(type);
    }

    public static boolean isTemporal(DataType type) {
        return type.equals(DATE) || type.equals(TIME) || type.equals(TIMESTAMP);
    }

    /** The narrowest decimal that holds every value of an exact type. */
    public static DataType asDecimal(DataType exact) {
        return switch (exact.kind()) {
            case TINYINT -> DataType.decimal(3, 0);
            case SMALLINT -> DataType.decimal(5, 0);
            case INT -> DataType.decimal(10, 0);
            case BIGINT -> DataType.decimal(19, 0);
            default -> exact;
        };
    }

    /** How many digits an exact type has before the point. */
    public static int wholeDigits(DataType exact) {
        return asDecimal(exact).precision() - exact.scale();
    }

    public static long maxValue(DataType integer) {
        return switch (integer.kind()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INT -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
    }
}

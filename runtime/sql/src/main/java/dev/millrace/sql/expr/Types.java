package dev.millrace.sql.expr;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.DataType.Kind;
import dev.millrace.engine.data.DataType.Storage;
import dev.millrace.engine.data.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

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

    /** How deeply ROW, ARRAY and MAP may nest. */
    public static final int MAX_NESTING = 16;

    /** How many fields, elements, keys and values a type may name in all. */
    public static final int MAX_PARTS = 1000;

    private Types() {}

    /** @throws QueryException here and for the other nested types, if the type is past the limits */
    public static DataType array(DataType element) {
        return limited(DataType.array(element));
    }

    public static DataType map(DataType key, DataType value) {
        return limited(DataType.map(key, value));
    }

    public static DataType row(List<Field> fields) {
        Set<String> names = new HashSet<>();
        for (Field field : fields) {
            if (!names.add(field.name())) {
                throw new QueryException("the ROW has two fields named " + field.name() + "; rename one");
            }
        }
        return limited(DataType.row(fields));
    }

    /** A nested type of the same kind and names, with other types in it. */
    public static DataType withParts(DataType nested, List<DataType> parts) {
        return new DataType(
                nested.kind(),
                0,
                0,
                IntStream.range(0, parts.size())
                        .mapToObj(i -> new Field(nested.fields().get(i).name(), parts.get(i)))
                        .toList());
    }

    /** Whether both are nested, of one kind, and with as many fields. */
    public static boolean sameShape(DataType a, DataType b) {
        return a.isNested()
                && a.kind() == b.kind()
                && a.fields().size() == b.fields().size();
    }

    /** @throws QueryException unless values of the type can be sorted */
    public static void requireOrder(DataType type) {
        if (type.isNested()) {
            throw new QueryException("values of type " + type.kind() + " have no order; compare their parts");
        }
    }

    public static QueryException tooDeep() {
        return new QueryException(
                "ROW, ARRAY and MAP nest more than " + MAX_NESTING + " levels deep here; flatten the type");
    }

    private static DataType limited(DataType type) {
        if (parts(type, 1) > MAX_PARTS) {
            throw new QueryException(
                    "this type has more than " + MAX_PARTS + " fields in all; leave out those that are not read");
        }
        return type;
    }

    private static long parts(DataType type, int depth) {
        if (type.isNested() && depth > MAX_NESTING) {
            throw tooDeep();
        }
        return type.fields().stream()
                .mapToLong(field -> 1 + parts(field.type(), depth + 1))
                .sum();
    }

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

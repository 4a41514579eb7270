package dev.millrace.engine.data;

import java.util.List;
import java.util.stream.Collectors;

/**
 * A SQL type. Every type is nullable. Precision and scale are zero, except for DECIMAL.
 *
 * @param fields the fields of a ROW, the element of an ARRAY, or the key and the value of a MAP
 */
public record DataType(Kind kind, int precision, int scale, List<Field> fields) {
    /** The most digits whose unscaled value always fits a long. */
    public static final int MAX_COMPACT_PRECISION = 18;

    public static final int MAX_PRECISION = 38;

    /** The kinds of type. */
    public enum Kind {
        BOOLEAN,
        TINYINT,
        SMALLINT,
        INT,
        BIGINT,
        FLOAT,
        DOUBLE,
        DECIMAL,
        STRING,
        BYTES,
        DATE,
        TIME,
        TIMESTAMP,
        ROW,
        ARRAY,
        MAP
    }

    /** Which accessors of {@link Row} carry a type's values. */
    public enum Storage {
        /** BOOLEAN as 0 or 1, integers, compact decimals unscaled, DATE in epoch days, TIME and TIMESTAMP in milliseconds. */
        LONG,
        /** FLOAT too, already rounded to float. */
        DOUBLE,
        /** STRING as valid UTF-8, BYTES, and nested values as {@link ItemWriter} lays them out. */
        SLICE,
        /** Decimals too wide for a long, at exactly the type's scale. */
        BIG_DECIMAL
    }

    public static DataType of(Kind kind) {
        return new DataType(kind, 0, 0, List.of());
    }

    public static DataType decimal(int precision, int scale) {
        return new DataType(Kind.DECIMAL, precision, scale, List.of());
    }

    public static DataType row(List<Field> fields) {
        return new DataType(Kind.ROW, 0, 0, List.copyOf(fields));
    }

    public static DataType array(DataType element) {
        return new DataType(Kind.ARRAY, 0, 0, List.of(new Field("element", element)));
    }

    public static DataType map(DataType key, DataType value) {
        return new DataType(Kind.MAP, 0, 0, List.of(new Field("key", key), new Field("value", value)));
    }

    public boolean isNested() {
        return !fields.isEmpty();
    }

    /** The type of one of {@link #fields}. */
    public DataType part(int index) {
        return fields.get(index).type();
    }

    public Storage storage() {
        return switch (kind) {
            case FLOAT, DOUBLE -> Storage.DOUBLE;
            case STRING, BYTES, ROW, ARRAY, MAP -> Storage.SLICE;
            case DECIMAL -> precision > MAX_COMPACT_PRECISION ? Storage.BIG_DECIMAL : Storage.LONG;
            default -> Storage.LONG;
        };
    }

    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "DECIMAL(" + precision + "," + scale + ")";
            case ARRAY -> "ARRAY<" + part(0) + ">";
            case MAP -> "MAP<" + part(0) + ", " + part(1) + ">";
            case ROW ->
                fields.stream()
                        .map(field -> "`" + field.name().replace("`", "``") + "` " + field.type())
                        .collect(Collectors.joining(", ", "ROW<", ">"));
            default -> kind.name();
        };
    }
}

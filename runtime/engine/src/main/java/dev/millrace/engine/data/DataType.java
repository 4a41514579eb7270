package dev.millrace.engine.data;

/** A SQL type. Every type is nullable. Precision and scale are zero, except for DECIMAL. */
public record DataType(Kind kind, int precision, int scale) {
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
        TIMESTAMP
    }

    /** Which accessors of {@link Row} carry a type's values. */
    public enum Storage {
        /** BOOLEAN as 0 or 1, integers, compact decimals unscaled, DATE in epoch days, TIME and TIMESTAMP in milliseconds. */
        LONG,
        /** FLOAT too, already rounded to float. */
        DOUBLE,
        /** STRING as valid UTF-8, and BYTES. */
        SLICE,
        /** Decimals too wide for a long, at exactly the type's scale. */
        BIG_DECIMAL
    }

    public static DataType of(Kind kind) {
        return new DataType(kind, 0, 0);
    }

    public static DataType decimal(int precision, int scale) {
        return new DataType(Kind.DECIMAL, precision, scale);
    }

    public Storage storage() {
        return switch (kind) {
            case FLOAT, DOUBLE -> Storage.DOUBLE;
            case STRING, BYTES -> Storage.SLICE;
            case DECIMAL -> precision > MAX_COMPACT_PRECISION ? Storage.BIG_DECIMAL : Storage.LONG;
            default -> Storage.LONG;
        };
    }

    @Override
    public String toString() {
        return kind == Kind.DECIMAL ? "DECIMAL(" + precision + "," + scale + ")" : kind.name();
    }
}

package dev.millrace.engine.user;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.Slice;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts between the fields of rows and the objects that users' code sees. */
public final class JavaValues {
    private static final long NANOS_PER_MILLI = 1_000_000;
    private static final int LAST_YEAR = 9999;
    private static final Instant FIRST_INSTANT = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant LAST_INSTANT = Instant.parse("9999-12-31T23:59:59.999999999Z");

    private JavaValues() {}

    /** The value shares nothing with the row. */
    public static @Nullable Object read(Row row, int field, DataType type) {
        if (row.isNull(field)) {
            return null;
        }
        long word = row.getLong(field);
        return switch (type.kind()) {
            case BOOLEAN -> word != 0;
            case TINYINT -> (byte) word;
            case SMALLINT -> (short) word;
            case INT -> (int) word;
            case BIGINT -> word;
            case FLOAT -> (float) row.getDouble(field);
            case DOUBLE -> row.getDouble(field);
            case DECIMAL ->
                type.storage() == DataType.Storage.LONG
                        ? BigDecimal.valueOf(word, type.scale())
                        : row.getBigDecimal(field);
            case DATE -> LocalDate.ofEpochDay(word);
            case TIME -> LocalTime.ofNanoOfDay(word * NANOS_PER_MILLI);
            case TIMESTAMP -> Instant.ofEpochMilli(word);
            default -> readBytes(row.getSlice(field), type);
        };
    }

    private static Object readBytes(Slice bytes, DataType type) {
        if (type.isNested()) {
            return NestedValues.read(bytes, type);
        }
        return type.kind() == DataType.Kind.STRING ? bytes.toString() : bytes.toArray();
    }

    /** @throws BadRowException if the value does not suit the type. Its message is a noun, such as "a String where ..." */
    public static void write(@Nullable Object value, DataType type, Row row, int field) {
        if (value == null) {
            row.setNull(field);
            return;
        }
        switch (type.kind()) {
            case BOOLEAN -> row.setLong(field, as(Boolean.class, value, type) ? 1 : 0);
            case TINYINT -> row.setLong(field, integer(value, type, Byte.MAX_VALUE));
            case SMALLINT -> row.setLong(field, integer(value, type, Short.MAX_VALUE));
            case INT -> row.setLong(field, integer(value, type, Integer.MAX_VALUE));
            case BIGINT -> row.setLong(field, integer(value, type, Long.MAX_VALUE));
            case FLOAT -> row.setDouble(field, as(Number.class, value, type).floatValue());
            case DOUBLE -> row.setDouble(field, as(Number.class, value, type).doubleValue());
            case DECIMAL -> writeDecimal(value, type, row, field);
            case DATE, TIME, TIMESTAMP -> row.setLong(field, temporal(value, type));
            default -> row.setSlice(field, bytes(value, type));
        }
    }

    /**
     * The row's value for each of the fields, or null where it has none.
     *
     * @throws BadRowException if the row has a field besides them
     */
    public static List<@Nullable Object> fieldsOf(dev.millrace.api.Row row, List<Field> fields) {
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        int found = 0;
        for (Field field : fields) {
            boolean present = row.names().contains(field.name());
            values.add(present ? row.get(field.name()) : null);
            found += present ? 1 : 0;
        }
        if (found < row.names().size()) {
            List<String> declared = fields.stream().map(Field::name).toList();
            throw new BadRowException("a row with a field other than the declared " + declared);
        }
        return values;
    }

    private static Slice bytes(Object value, DataType type) {
        if (type.isNested()) {
            return NestedValues.write(value, type);
        }
        return new Slice()
                .wrap(
                        type.kind() == DataType.Kind.STRING
                                ? as(String.class, value, type).getBytes(StandardCharsets.UTF_8)
                                : as(byte[].class, value, type).clone());
    }

    private static boolean isInteger(Object value) {
        return value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte;
    }

    private static long integer(Object value, DataType type, long max) {
        if (!isInteger(value)) {
            throw mismatch(value, type);
        }
        long number = ((Number) value).longValue();
        if (number > max || number < ~max) {
            throw outOfRange(type);
        }
        return number;
    }

    private static void writeDecimal(Object value, DataType type, Row row, int field) {
        BigDecimal exact =
                isInteger(value) ? BigDecimal.valueOf(((Number) value).longValue()) : as(BigDecimal.class, value, type);
        // Rounding takes time by the exponent, which may be vast.
        long wholeDigits = exact.signum() == 0 ? Long.MIN_VALUE : (long) exact.precision() - exact.scale();
        if (wholeDigits > DataType.MAX_PRECISION) {
            throw outOfRange(type);
        }
        BigDecimal rounded = (wholeDigits < -DataType.MAX_PRECISION ? BigDecimal.ZERO : exact)
                .setScale(type.scale(), RoundingMode.HALF_UP);
        if (rounded.precision() > type.precision()) {
            throw outOfRange(type);
        }
        if (type.storage() == DataType.Storage.LONG) {
            row.setLong(field, rounded.unscaledValue().longValue());
        } else {
            row.setBigDecimal(field, rounded);
        }
    }

    private static long temporal(Object value, DataType type) {
        if (type.kind() == DataType.Kind.TIME) {
            return as(LocalTime.class, value, type).toNanoOfDay() / NANOS_PER_MILLI;
        }
        if (type.kind() == DataType.Kind.DATE) {
            LocalDate date = as(LocalDate.class, value, type);
            if (date.getYear() < 0 || date.getYear() > LAST_YEAR) {
                throw outOfRange(type);
            }
            return date.toEpochDay();
        }
        Instant instant = as(Instant.class, value, type);
        if (instant.isBefore(FIRST_INSTANT) || instant.isAfter(LAST_INSTANT)) {
            throw outOfRange(type);
        }
        return instant.toEpochMilli();
    }

    static <T> T as(Class<T> wanted, Object value, DataType type) {
        if (!wanted.isInstance(value)) {
            throw mismatch(value, type);
        }
        return wanted.cast(value);
    }

    private static BadRowException mismatch(Object value, DataType type) {
        return new BadRowException("a " + value.getClass().getTypeName() + " where " + type + " is declared");
    }

    private static BadRowException outOfRange(DataType type) {
        return new BadRowException("a value beyond the range of " + type);
    }
}

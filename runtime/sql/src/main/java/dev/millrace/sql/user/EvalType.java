package dev.millrace.sql.user;

import dev.millrace.api.Row;
import dev.millrace.api.SqlType;
import dev.millrace.api.internal.MisuseException;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.DataType.Kind;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.TypeNames;
import dev.millrace.sql.expr.Types;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The type of an {@code eval} method's parameter or result, and how its values differ from those of {@link
 * dev.millrace.engine.user.JavaValues}.
 *
 * @param sql null for {@code Object}, without a stated type
 */
record EvalType(@Nullable DataType sql, UnaryOperator<Object> toUser, UnaryOperator<Object> fromUser) {
    static final DataType DEFAULT_DECIMAL = DataType.decimal(DataType.MAX_PRECISION, 18);

    private static final Map<Class<?>, Kind> KINDS = Map.ofEntries(
            Map.entry(Boolean.class, Kind.BOOLEAN),
            Map.entry(Byte.class, Kind.TINYINT),
            Map.entry(Short.class, Kind.SMALLINT),
            Map.entry(Integer.class, Kind.INT),
            Map.entry(Long.class, Kind.BIGINT),
            Map.entry(Float.class, Kind.FLOAT),
            Map.entry(Double.class, Kind.DOUBLE),
            Map.entry(BigDecimal.class, Kind.DECIMAL),
            Map.entry(String.class, Kind.STRING),
            Map.entry(byte[].class, Kind.BYTES),
            Map.entry(LocalDate.class, Kind.DATE),
            Map.entry(LocalTime.class, Kind.TIME),
            Map.entry(Instant.class, Kind.TIMESTAMP),
            Map.entry(LocalDateTime.class, Kind.TIMESTAMP),
            Map.entry(Row.class, Kind.ROW),
            Map.entry(List.class, Kind.ARRAY),
            Map.entry(Map.class, Kind.MAP));

    /** @throws QueryException if SQL has no such type, or the stated one is another */
    static EvalType of(Type java, @Nullable SqlType stated, ZoneId zone) {
        return of(java, stated == null ? null : TypeNames.parse(stated.value()), zone);
    }

    private static EvalType of(Type java, @Nullable DataType stated, ZoneId zone) {
        if (java instanceof WildcardType wildcard) {
            return of(wildcard.getUpperBounds()[0], stated, zone);
        }
        if (java.equals(Object.class)) {
            return unchanged(stated);
        }
        Type erased = java instanceof ParameterizedType generic ? generic.getRawType() : java;
        Class<?> raw = erased instanceof Class<?> plain
                ? MethodType.methodType(plain).wrap().returnType()
                : Void.class;
        Kind kind = KINDS.getOrDefault(raw, raw.isArray() ? Kind.ARRAY : null);
        if (kind == null) {
            throw new QueryException(
                    "SQL has no type for " + java.getTypeName()
                            + "; use a number, Boolean, String, byte[], LocalDate, LocalTime, Instant, LocalDateTime, an array, List, Map or Row");
        }
        if (stated != null && stated.kind() != kind) {
            throw new QueryException(java.getTypeName() + " holds a " + kind + ", and not the " + stated
                    + " of its @SqlType; change one of them");
        }
        return switch (kind) {
            case DECIMAL -> unchanged(stated == null ? DEFAULT_DECIMAL : stated);
            case ROW -> unchanged(unchanged(stated).known());
            case ARRAY -> array(raw, part(raw.isArray() ? raw.getComponentType() : argument(java, 0), stated, 0, zone));
            case MAP -> map(part(argument(java, 0), stated, 0, zone), part(argument(java, 1), stated, 1, zone));
            default ->
                raw.equals(LocalDateTime.class)
                        ? new EvalType(
                                Types.TIMESTAMP,
                                instant -> LocalDateTime.ofInstant((Instant) instant, zone),
                                local -> ((LocalDateTime) local).atZone(zone).toInstant())
                        : unchanged(DataType.of(kind));
        };
    }

    private static EvalType unchanged(@Nullable DataType sql) {
        return new EvalType(sql, UnaryOperator.identity(), UnaryOperator.identity());
    }

    private static Type argument(Type java, int index) {
        return java instanceof ParameterizedType generic ? generic.getActualTypeArguments()[index] : Object.class;
    }

    private static EvalType part(Type java, @Nullable DataType whole, int index, ZoneId zone) {
        return of(java, whole == null ? null : whole.part(index), zone);
    }

    private static EvalType array(Class<?> raw, EvalType element) {
        DataType sql = DataType.array(element.known());
        if (!raw.isArray()) {
            return new EvalType(
                    sql,
                    list -> new ArrayList<>(
                            ((List<?>) list).stream().map(element::give).toList()),
                    list -> ((List<?>) list).stream().map(element::take).toList());
        }
        return new EvalType(
                sql,
                list -> element.toArray(raw.getComponentType(), (List<?>) list),
                array -> IntStream.range(0, Array.getLength(array))
                        .mapToObj(i -> element.take(Array.get(array, i)))
                        .toList());
    }

    /** An array of values of this type. */
    Object toArray(Class<?> component, List<?> values) {
        Object array = Array.newInstance(component, values.size());
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) == null && component.isPrimitive()) {
                throw new MisuseException(
                        "an array of " + component + " cannot hold NULL; declare it with the wrapper class");
            }
            Array.set(array, i, give(values.get(i)));
        }
        return array;
    }

    private static EvalType map(EvalType key, EvalType value) {
        return new EvalType(
                DataType.map(key.known(), value.known()),
                map -> convert(map, key::give, value::give),
                map -> convert(map, key::take, value::take));
    }

    private static Object convert(
            Object map, UnaryOperator<@Nullable Object> key, UnaryOperator<@Nullable Object> value) {
        Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
        ((Map<?, ?>) map).forEach((k, v) -> converted.put(key.apply(k), value.apply(v)));
        return converted;
    }

    /** @throws QueryException if the Java type leaves it open */
    DataType known() {
        if (sql == null) {
            throw new QueryException(
                    "a Row, an Object or a raw collection does not tell its SQL type; state it, as in @SqlType(\"ROW<id BIGINT, name STRING>\")");
        }
        return sql;
    }

    @Nullable
    Object give(@Nullable Object value) {
        return value == null ? null : toUser.apply(value);
    }

    @Nullable
    Object take(@Nullable Object value) {
        return value == null ? null : fromUser.apply(value);
    }
}

package dev.millrace.sql.user;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Values and types in the JSON that {@code function_host.py} reads and writes. */
final class PythonValues {
    private PythonValues() {}

    static Map<String, Object> describe(DataType type) {
        return Map.of(
                "kind", type.kind().name(),
                "names", type.fields().stream().map(Field::name).toList(),
                "parts",
                        type.fields().stream()
                                .map(field -> describe(field.type()))
                                .toList());
    }

    static @Nullable Object toJson(@Nullable Object value) {
        if (value instanceof Instant instant) {
            return instant.toEpochMilli();
        } else if (value instanceof LocalDate date) {
            return date.toEpochDay();
        } else if (value instanceof LocalTime time) {
            return time.toNanoOfDay();
        } else if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof Float single) {
            return single.doubleValue();
        } else if (value instanceof List<?> list) {
            return list.stream().map(PythonValues::toJson).toList();
        } else if (value instanceof Map<?, ?> map) {
            return toJson(map.entrySet().stream()
                    .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                    .toList());
        } else if (value instanceof dev.millrace.api.Row row) {
            return toJson(row.names().stream().map(row::get).toList());
        }
        return value;
    }

    /** The child has checked the value against the type, all but its range. */
    static @Nullable Object fromJson(JsonNode json, DataType type) {
        if (json.isNull()) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN -> json.booleanValue();
            case TINYINT, SMALLINT, INT, BIGINT -> json.longValue();
            case FLOAT, DOUBLE -> json.asDouble();
            case DECIMAL -> new BigDecimal(json.textValue());
            case STRING -> json.textValue();
            case BYTES -> Base64.getDecoder().decode(json.textValue());
            case DATE -> LocalDate.ofEpochDay(json.longValue());
            case TIME -> LocalTime.ofNanoOfDay(json.longValue());
            case TIMESTAMP -> Instant.ofEpochMilli(json.longValue());
            case ARRAY ->
                json.valueStream()
                        .map(element -> fromJson(element, type.part(0)))
                        .toList();
            case MAP -> {
                Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
                json.forEach(pair -> map.put(fromJson(pair.get(0), type.part(0)), fromJson(pair.get(1), type.part(1))));
                yield map;
            }
            case ROW ->
                dev.millrace.api.Row.from(
                        type.fields().stream().map(Field::name).toList(),
                        IntStream.range(0, json.size())
                                .mapToObj(i -> fromJson(json.get(i), type.part(i)))
                                .toList());
        };
    }
}

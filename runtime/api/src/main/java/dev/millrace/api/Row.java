package dev.millrace.api;

import dev.millrace.api.internal.MisuseException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Named values that do not change. SQL's NULL is null, so every getter may return it. A getter throws {@link
 * IllegalArgumentException} if there is no such field, or if its value is of another type.
 */
public final class Row {
    private final List<String> names;
    private final @Nullable Object[] values;

    private Row(List<String> names, @Nullable Object[] values) {
        this.names = names;
        this.values = values;
    }

    /** A row of one field, to which {@link #with} adds more. */
    public static Row of(String name, @Nullable Object value) {
        return new Row(List.of(name), new Object[] {value});
    }

    /** A row with a value for each of the distinct names. */
    public static Row from(List<String> names, List<? extends @Nullable Object> values) {
        if (names.size() != values.size()) {
            throw new MisuseException("a row of " + names.size() + " names cannot have " + values.size() + " values");
        }
        return new Row(List.copyOf(names), values.toArray(new Object[0]));
    }

    /** A copy in which the field is added or replaced. */
    public Row with(String name, @Nullable Object value) {
        List<String> all = names;
        if (!names.contains(name)) {
            all = new ArrayList<>(names);
            all.add(name);
        }
        @Nullable Object[] copy = Arrays.copyOf(values, all.size());
        copy[all.indexOf(name)] = value;
        return new Row(List.copyOf(all), copy);
    }

    public List<String> names() {
        return names;
    }

    public @Nullable Object get(String name) {
        int index = names.indexOf(name);
        if (index < 0) {
            throw new MisuseException("the row has no field " + name + "; it has " + String.join(", ", names));
        }
        return values[index];
    }

    public <T> @Nullable T get(String name, Class<T> type) {
        Object value = get(name);
        if (value != null && !type.isInstance(value)) {
            throw new MisuseException("the field " + name + " is of the class "
                    + value.getClass().getSimpleName() + ", not " + type.getSimpleName());
        }
        return type.cast(value);
    }

    public @Nullable String getString(String name) {
        return get(name, String.class);
    }

    public @Nullable Boolean getBoolean(String name) {
        return get(name, Boolean.class);
    }

    /** Reads a TINYINT, a SMALLINT or an INT. */
    public @Nullable Integer getInt(String name) {
        Object value = get(name);
        if (value instanceof Byte || value instanceof Short) {
            return ((Number) value).intValue();
        }
        return get(name, Integer.class);
    }

    /** Reads any integer. */
    public @Nullable Long getLong(String name) {
        Object value = get(name);
        if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
            return ((Number) value).longValue();
        }
        return get(name, Long.class);
    }

    /** Reads any number. */
    public @Nullable Double getDouble(String name) {
        Number value = get(name, Number.class);
        return value == null ? null : value.doubleValue();
    }

    public @Nullable BigDecimal getDecimal(String name) {
        return get(name, BigDecimal.class);
    }

    /** Reads a TIMESTAMP. */
    public @Nullable Instant getInstant(String name) {
        return get(name, Instant.class);
    }

    /** Rows are equal if they have equal fields, in any order. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Row row
                && names.size() == row.names.size()
                && row.names.containsAll(names)
                && names.stream().allMatch(name -> Objects.deepEquals(get(name), row.get(name)));
    }

    @Override
    public int hashCode() {
        return names.stream()
                .mapToInt(name -> Arrays.deepHashCode(new Object[] {name, get(name)}))
                .sum();
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "{", "}");
        for (int i = 0; i < values.length; i++) {
            text.add(names.get(i) + "=" + (values[i] instanceof byte[] bytes ? Arrays.toString(bytes) : values[i]));
        }
        return text.toString();
    }
}

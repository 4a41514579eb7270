package dev.millrace.engine.user;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.data.ItemReader;
import dev.millrace.engine.data.ItemWriter;
import dev.millrace.engine.data.MapBuilder;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.Slice;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A ROW as the API's row, an ARRAY as a list, and a MAP as a map. */
final class NestedValues {
    private NestedValues() {}

    static Object read(Slice bytes, DataType type) {
        List<@Nullable Object> items = new ArrayList<>();
        Row item = new Row(1);
        for (ItemReader reader = new ItemReader().start(bytes); reader.next(); ) {
            DataType part = partAt(type, items.size());
            reader.read(part, item, 0);
            items.add(JavaValues.read(item, 0, part));
        }
        if (type.kind() != DataType.Kind.MAP) {
            return type.kind() == DataType.Kind.ARRAY
                    ? items
                    : dev.millrace.api.Row.from(
                            type.fields().stream().map(Field::name).toList(), items);
        }
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int i = 0; i < items.size(); i += 2) {
            map.put(items.get(i), items.get(i + 1));
        }
        return map;
    }

    static Slice write(Object value, DataType type) {
        List<?> items = switch (type.kind()) {
            case ARRAY -> JavaValues.as(List.class, value, type);
            case ROW -> JavaValues.fieldsOf(JavaValues.as(dev.millrace.api.Row.class, value, type), type.fields());
            default -> keysAndValues(JavaValues.as(Map.class, value, type));
        };
        ItemWriter writer = new ItemWriter().start();
        Row item = new Row(1);
        int index = 0;
        for (Object each : items) {
            DataType part = partAt(type, index++);
            JavaValues.write(each, part, item, 0);
            writer.add(item, 0, part);
        }
        return type.kind() == DataType.Kind.MAP ? new MapBuilder().sorted(writer.finish()) : writer.finish();
    }

    private static List<@Nullable Object> keysAndValues(Map<?, ?> map) {
        List<@Nullable Object> items = new ArrayList<>();
        map.forEach((key, value) -> {
            items.add(key);
            items.add(value);
        });
        return items;
    }

    private static DataType partAt(DataType type, int item) {
        return type.part(item % type.fields().size());
    }
}

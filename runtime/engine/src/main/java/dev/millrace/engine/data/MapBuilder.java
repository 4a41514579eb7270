package dev.millrace.engine.data;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes a MAP of keys and values that come in any order. Of equal keys, the last one's value holds. */
public final class MapBuilder {
    private final ItemReader reader = new ItemReader();
    private final ItemWriter writer = new ItemWriter();

    /** @param pairs items that are keys and values in turn */
    public Slice sorted(Slice pairs) {
        List<@Nullable Slice> items = reader.start(pairs).rest();
        Map<@Nullable Slice, @Nullable Slice> entries = new TreeMap<>(ItemReader::compare);
        for (int i = 0; i < items.size(); i += 2) {
            entries.put(items.get(i), items.get(i + 1));
        }
        writer.start();
        entries.forEach((key, value) -> writer.addSlice(key).addSlice(value));
        return writer.finish();
    }

    /** The same entries, each where its key first came. That is no MAP, but serves to list one. */
    public Slice asWritten(Slice pairs) {
        List<@Nullable Slice> items = reader.start(pairs).rest();
        Map<@Nullable Slice, Integer> last = new TreeMap<>(ItemReader::compare);
        for (int i = 0; i < items.size(); i += 2) {
            last.put(items.get(i), i);
        }
        writer.start();
        for (int i = 0; i < items.size(); i += 2) {
            Integer index = last.remove(items.get(i));
            if (index != null) {
                writer.addSlice(items.get(i)).addSlice(items.get(index + 1));
            }
        }
        return writer.finish();
    }
}

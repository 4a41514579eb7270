package dev.millrace.api.internal;

import dev.millrace.api.MapState;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map, as an entry for each of its own. */
record StoredMap<K, V>(Entries entries, StateCodec<K> keys, StateCodec<V> values) implements MapState<K, V> {
    @Override
    public @Nullable V get(K key) {
        ByteBuffer content = entries.get(keys.encode(key));
        return content == null ? null : values.decode(content);
    }

    @Override
    public void put(K key, V value) {
        entries.put(keys.encode(key), values.encode(value));
    }

    @Override
    public void remove(K key) {
        entries.remove(keys.encode(key));
    }

    @Override
    public boolean isEmpty() {
        return entries.isEmpty();
    }

    @Override
    public void clear() {
        entries.clear();
    }

    @Override
    public Iterator<Map.Entry<K, V>> iterator() {
        return entries.iterator((key, content) -> Map.entry(keys.decode(key), values.decode(content)));
    }
}

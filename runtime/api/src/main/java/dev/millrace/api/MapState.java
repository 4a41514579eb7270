package dev.millrace.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A map for each key, without nulls, stored entry by entry. Iteration is in ascending order where the map's keys are
 * integers, floating-point numbers, strings, dates or times. The map may be changed meanwhile, and iterators support {@code
 * remove}.
 */
public interface MapState<K, V> extends Iterable<Map.Entry<K, V>> {
    /** Null if there is no such entry. */
    @Nullable
    V get(K key);

    default V getOrDefault(K key, V fallback) {
        V value = get(key);
        return value == null ? fallback : value;
    }

    default boolean containsKey(K key) {
        return get(key) != null;
    }

    void put(K key, V value);

    void remove(K key);

    boolean isEmpty();

    void clear();
}

package dev.millrace.api;

import org.jspecify.annotations.Nullable;

/** One value for each key. */
public interface ValueState<T> {
    /** Null if there is none. */
    @Nullable
    T get();

    default T getOrDefault(T fallback) {
        T value = get();
        return value == null ? fallback : value;
    }

    /** Setting null clears it. */
    void set(@Nullable T value);

    void clear();
}

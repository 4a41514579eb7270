package dev.millrace.api.internal;

import dev.millrace.api.ValueState;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A value, as one entry. */
record StoredValue<T>(Entries entries, StateCodec<T> codec) implements ValueState<T> {
    private static final byte[] ONLY = {};

    @Override
    public @Nullable T get() {
        ByteBuffer content = entries.get(ONLY);
        return content == null ? null : codec.decode(content);
    }

    @Override
    public void set(@Nullable T value) {
        if (value == null) {
            clear();
        } else {
            entries.put(ONLY, codec.encode(value));
        }
    }

    @Override
    public void clear() {
        entries.remove(ONLY);
    }
}

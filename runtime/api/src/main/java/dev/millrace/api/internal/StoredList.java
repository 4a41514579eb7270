package dev.millrace.api.internal;

import dev.millrace.api.ListState;
import java.util.Iterator;

/** A list, as an entry for each element. */
record StoredList<T>(Entries entries, StateCodec<T> codec) implements ListState<T> {
    @Override
    public void add(T element) {
        entries.append(codec.encode(element));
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
    public Iterator<T> iterator() {
        return entries.iterator((sequence, content) -> codec.decode(content));
    }
}

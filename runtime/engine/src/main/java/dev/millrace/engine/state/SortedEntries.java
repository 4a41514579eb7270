package dev.millrace.engine.state;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Entries by their keys. Most buckets have only the lowest key, which therefore costs no tree. */
final class SortedEntries {
    private @Nullable Entry lowest;
    private @Nullable TreeMap<byte[], Entry> others;

    int size() {
        return (lowest == null ? 0 : 1) + (others == null ? 0 : others.size());
    }

    @Nullable
    Entry get(byte[] key) {
        if (key.length == 0) {
            return lowest;
        }
        return others == null ? null : others.get(key);
    }

    @Nullable
    Entry ceiling(byte[] key) {
        if (key.length == 0 && lowest != null) {
            return lowest;
        }
        Map.Entry<byte[], Entry> found = others == null ? null : others.ceilingEntry(key);
        return found == null ? null : found.getValue();
    }

    /** Returns the entry that it has for that key already, and then adds nothing. */
    @Nullable
    Entry addIfAbsent(Entry entry) {
        if (entry.key.length == 0) {
            Entry known = lowest;
            lowest = known == null ? entry : known;
            return known;
        }
        if (others == null) {
            others = new TreeMap<>(Arrays::compareUnsigned);
        }
        return others.putIfAbsent(entry.key, entry);
    }

    @Nullable
    Entry remove(byte[] key) {
        if (key.length == 0) {
            Entry removed = lowest;
            lowest = null;
            return removed;
        }
        return others == null ? null : others.remove(key);
    }

    void clear() {
        lowest = null;
        others = null;
    }
}

package dev.millrace.engine.state;

import dev.millrace.engine.binary.Envelope;
import dev.millrace.engine.data.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** The entries that the store has yet to hear of. One that is removed before it is saved never reaches it. */
final class UnsavedEntries {
    static final int VERSION = 1;

    /** Sorts before all ids, and holds the version. Being in every file, it makes them overlap, so that they get merged. */
    private static final byte[] MARKER = new byte[BucketId.HASH_BYTES];

    private static final Comparator<Entry> STORE_ORDER = Comparator.<Entry, BucketId>comparing(entry -> entry.bucket.id)
            .thenComparing(entry -> entry.key, Arrays::compareUnsigned);

    private List<Entry> entries = new ArrayList<>();

    /** Checks the version of a store that has been restored, and returns a key below those of all its entries. */
    static byte[] open(RocksStore store) {
        store.scan(MARKER, (key, value) -> {
            Envelope.checkVersion(value[0], VERSION, "the keyed state");
            return false;
        });
        return Arrays.copyOf(MARKER, MARKER.length + 1);
    }

    static byte[] marker() {
        return MARKER.clone();
    }

    void add(Entry entry) {
        if (entry.unsavedAt == Entry.SAVED) {
            entry.unsavedAt = entries.size();
            entries.add(entry);
        }
    }

    void remove(Entry entry) {
        Entry last = entries.remove(entries.size() - 1);
        if (last != entry) {
            entries.set(entry.unsavedAt, last);
            last.unsavedAt = entry.unsavedAt;
        }
        entry.unsavedAt = Entry.SAVED;
    }

    /** Writes them as one file, and returns them. */
    List<Entry> save(RocksStore store) {
        List<Entry> saved = entries;
        if (!saved.isEmpty()) {
            Entry[] sorted = sorted();
            store.write(file -> put(sorted, file));
            entries = new ArrayList<>();
        }
        return saved;
    }

    /** Numbers sort many times faster than what must be fetched from all over the heap. */
    private Entry[] sorted() {
        long[] order = new long[entries.size()];
        Arrays.setAll(order, i -> (long) entries.get(i).bucket.id.hashCode() << 32 | i);
        Arrays.sort(order);
        Entry[] sorted = new Entry[order.length];
        Arrays.setAll(sorted, i -> entries.get((int) order[i]));
        int from = 0;
        for (int to = 1; to <= order.length; to++) {
            if (to == order.length || order[to] >>> 32 != order[from] >>> 32) {
                Arrays.sort(sorted, from, to, STORE_ORDER);
                from = to;
            }
        }
        return sorted;
    }

    private static void put(Entry[] sorted, SortedFile file) {
        ByteSink key = new ByteSink(64);
        ByteSink value = new ByteSink(64);
        key.write(MARKER);
        value.write(VERSION);
        file.put(key, value);
        for (Entry entry : sorted) {
            entry.bucket.id.writeStoreKey(entry.key, key);
            if (entry.deleted) {
                file.delete(key);
            } else {
                value.setSize(0);
                value.write(entry.value);
                file.put(key, value);
            }
            entry.unsavedAt = Entry.SAVED;
            entry.stored = true;
        }
    }
}

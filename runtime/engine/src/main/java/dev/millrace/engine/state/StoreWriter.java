package dev.millrace.engine.state;

import dev.millrace.engine.data.ByteSink;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds a store out of entries that come in any order, though soonest in the store's. An entry may come again unchanged. */
public final class StoreWriter implements AutoCloseable {
    private static final long SMALLEST_BUFFER = 64 << 10;
    private static final long LARGEST_BUFFER = 16 << 20;
    private static final int ENTRY_OVERHEAD_BYTES = 72;

    private final RocksStore store;
    private final boolean groups;
    private final long limit;
    private final List<Pair> buffer = new ArrayList<>();
    private final ByteSink first = new ByteSink(64);
    private final ByteSink second = new ByteSink(64);
    private long bytes;
    private long markedSpace = GroupCache.NO_SPACE;
    private boolean empty = true;

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Pair(byte[] key, byte[] value) {}

    /**
     * @param folder for the store's own use
     * @param groups whether the store is a {@link GroupCache}'s, and not that of {@link Buckets}
     */
    public StoreWriter(StateStores stores, Path folder, boolean groups, long heapBytes) {
        this.groups = groups;
        store = groups ? stores.groupStore(folder) : stores.bucketStore(folder);
        limit = Math.max(SMALLEST_BUFFER, Math.min(LARGEST_BUFFER, heapBytes));
    }

    public void put(StoredEntry entry) {
        if (groups) {
            if (entry.qualifier() != markedSpace) {
                markedSpace = entry.qualifier();
                add(StoreKeys.marker(markedSpace), new byte[] {StoreKeys.VERSION});
            }
            add(StoreKeys.of(entry.qualifier(), entry.key()), entry.value());
        } else {
            if (empty) {
                add(UnsavedEntries.marker(), new byte[] {UnsavedEntries.VERSION});
            }
            BucketId.of(entry.kind(), entry.qualifier(), entry.key(), first, second)
                    .writeStoreKey(entry.entryKey(), first);
            add(first.toArray(), entry.value());
        }
        empty = false;
    }

    private void add(byte[] key, byte[] value) {
        buffer.add(new Pair(key, value));
        bytes += ENTRY_OVERHEAD_BYTES + key.length + value.length;
        if (bytes > limit) {
            flush();
        }
    }

    private void flush() {
        if (buffer.isEmpty()) {
            return;
        }
        buffer.sort((a, b) -> Arrays.compareUnsigned(a.key(), b.key()));
        store.write(file -> {
            byte[] last = Bucket.NOTHING;
            for (Pair pair : buffer) {
                if (!Arrays.equals(pair.key(), last)) {
                    file.put(pair.key(), pair.value());
                }
                last = pair.key();
            }
        });
        buffer.clear();
        bytes = 0;
    }

    /** Makes the folder and puts the store's files in it. Returns false if there are none. */
    public boolean finish(Path snapshot) {
        flush();
        store.snapshot(null, new Spool(), snapshot).run();
        return store.exists();
    }

    @Override
    public void close() {
        store.close();
    }
}

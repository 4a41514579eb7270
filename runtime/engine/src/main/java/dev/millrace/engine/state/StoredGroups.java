package dev.millrace.engine.state;

import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Moves groups between tables and RocksDB, and knows which spaces are there. */
final class StoredGroups {
    static final int PAGE_BYTES = 256 << 10;

    /** Entries of one table, to be stored in a space. */
    record Run(long space, GroupTable table, int[] entries) {}

    private final RocksStore store;
    private final GroupCodec codec;
    private final BinaryReader reader = new BinaryReader();

    /** Spaces below this are dropped: they are never read or written again. */
    private long floor = Long.MIN_VALUE;

    /** The lowest space in the store that is not dropped. */
    private long first = GroupCache.NO_SPACE;

    /** The lowest space that is dropped, but still in the store. */
    private long firstDead = GroupCache.NO_SPACE;

    StoredGroups(RocksStore store, GroupCodec codec) {
        this.store = store;
        this.codec = codec;
    }

    long floor() {
        return floor;
    }

    long first() {
        return first;
    }

    boolean has(long space) {
        return space >= first && store.contains(StoreKeys.marker(space));
    }

    void restore(long storedFloor, boolean hasFiles) {
        floor = storedFloor;
        if (hasFiles) {
            store.restore();
            findFirst();
        }
    }

    /** Writes nothing: the keys go with the next {@link #write}. */
    void dropBelow(long space) {
        floor = space;
        if (first < floor) {
            firstDead = Math.min(firstDead, first);
            findFirst();
        }
    }

    private void findFirst() {
        first = GroupCache.NO_SPACE;
        store.scan(StoreKeys.marker(floor), (key, value) -> {
            StoreKeys.checkVersion(value);
            first = StoreKeys.space(key);
            return false;
        });
    }

    /** Deletes the dropped spaces, and writes the runs, which are in ascending order of space, as one file. */
    void write(List<Run> runs) {
        if (firstDead != GroupCache.NO_SPACE) {
            store.deleteRange(StoreKeys.marker(firstDead), StoreKeys.marker(floor));
            firstDead = GroupCache.NO_SPACE;
        }
        if (!runs.isEmpty()) {
            store.write(file -> runs.forEach(run -> put(run, file)));
            first = Math.min(first, runs.get(0).space());
        }
    }

    private void put(Run run, SortedFile file) {
        ByteSink key = new ByteSink(64);
        ByteSink value = new ByteSink(64);
        // The marker also makes a space's files overlap. RocksDB would never merge small ones that did not.
        key.write(StoreKeys.marker(run.space()));
        value.write(StoreKeys.VERSION);
        file.put(key, value);
        Prefetcher prefetcher = new Prefetcher();
        int[] entries = StoreKeys.sort(run.table(), run.entries());
        for (int i = 0; i < entries.length; i++) {
            prefetcher.ahead(run.table(), entries, i);
            StoreKeys.write(run.space(), run.table(), entries[i], key);
            value.setSize(0);
            codec.write(run.table(), entries[i], value);
            file.put(key, value);
        }
    }

    /** Fills the new entries of some of a batch's keys with what the store has for them. */
    void load(KeyBatch batch, int[] keys, int count) {
        List<byte[]> storeKeys = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            storeKeys.add(StoreKeys.of(batch.spaces[keys[i]], batch.table(keys[i]), batch.entry(keys[i])));
        }
        List<byte @Nullable []> values = store.read(storeKeys);
        for (int i = 0; i < count; i++) {
            byte[] value = values.get(i);
            if (value != null) {
                codec.load(reader.wrap(value, 0), batch.table(keys[i]), batch.entry(keys[i]));
            }
        }
    }

    /** The groups that follow a key within its space, as many as make a page; none at the space's end. */
    GroupTable pageAfter(byte[] storeKey) {
        HeapMeter meter = new HeapMeter();
        GroupTable page = new GroupTable(codec, meter);
        loadAfter(storeKey, page, () -> meter.bytes() < PAGE_BYTES);
        return page;
    }

    /**
     * Adds the groups that follow a key within its space to a table, in order, while there is room. A group that the
     * table has already is at least as new there, and stays.
     *
     * @return the next space, or {@link GroupCache#NO_SPACE}; the key's own if the room ran out
     */
    long loadAfter(byte[] storeKey, GroupTable table, BooleanSupplier hasRoom) {
        long space = StoreKeys.space(storeKey);
        long[] stoppedIn = {GroupCache.NO_SPACE};
        store.scan(Arrays.copyOf(storeKey, storeKey.length + 1), (key, value) -> {
            if (StoreKeys.isMarker(key) || !hasRoom.getAsBoolean()) {
                stoppedIn[0] = StoreKeys.isMarker(key) ? StoreKeys.space(key) : space;
                return false;
            }
            int length = key.length - StoreKeys.HEADER_BYTES;
            int hash = StoreKeys.hash(key);
            if (table.find(hash, key, StoreKeys.HEADER_BYTES, length) == GroupTable.ABSENT) {
                codec.load(reader.wrap(value, 0), table, table.insert(hash, key, StoreKeys.HEADER_BYTES, length));
            }
            return true;
        });
        return stoppedIn[0];
    }
}

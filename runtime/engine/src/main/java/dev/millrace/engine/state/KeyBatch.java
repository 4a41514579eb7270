package dev.millrace.engine.state;

import dev.millrace.engine.binary.KeyHash;
import java.util.Arrays;

/** Keys, all within one array, that a {@link GroupCache} finds together. */
public final class KeyBatch {
    public static final int CAPACITY = 256;

    final long[] spaces = new long[CAPACITY];
    final int[] offsets = new int[CAPACITY];
    final int[] lengths = new int[CAPACITY];
    final int[] hashes = new int[CAPACITY];
    final int[] entries = new int[CAPACITY];
    final GroupTable[] tables = new GroupTable[CAPACITY];
    byte[] bytes = {};
    int size;

    /** Empties the batch, for keys that lie in the given array. */
    public void reset(byte[] array) {
        // A table that has been evicted must not stay reachable from here.
        Arrays.fill(tables, 0, size, null);
        bytes = array;
        size = 0;
    }

    public void add(long space, int offset, int length) {
        spaces[size] = space;
        offsets[size] = offset;
        lengths[size] = length;
        hashes[size++] = KeyHash.forState(bytes, offset, length);
    }

    public int size() {
        return size;
    }

    /** The table that holds a key, after {@link GroupCache#resolve}. */
    public GroupTable table(int key) {
        return tables[key];
    }

    /** A key's entry, after {@link GroupCache#resolve}. */
    public int entry(int key) {
        return entries[key];
    }
}

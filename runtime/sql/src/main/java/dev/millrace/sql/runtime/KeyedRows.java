package dev.millrace.sql.runtime;

import dev.millrace.engine.binary.KeyHash;
import dev.millrace.engine.data.ByteSink;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Rows that are found by the keys that their bytes begin with. No key may begin another. It never changes. */
final class KeyedRows {
    static final int NONE = -1;

    private final byte[][] rows;
    private final int[] heads;

    /** Each row's successor among those of its slot, in the order in which they were added. */
    private final int[] chain;

    /** Gathers the rows. */
    static final class Builder {
        private final List<byte[]> rows = new ArrayList<>();
        private final IntStream.Builder hashes = IntStream.builder();

        void add(byte[] key, byte[] value) {
            rows.add(ByteBuffer.allocate(key.length + value.length)
                    .put(key)
                    .put(value)
                    .array());
            hashes.add(KeyHash.forState(key, 0, key.length));
        }

        KeyedRows build() {
            return new KeyedRows(rows.toArray(byte[][]::new), hashes.build().toArray());
        }
    }

    private KeyedRows(byte[][] rows, int[] hashes) {
        this.rows = rows;
        heads = new int[2 * rows.length + 1];
        chain = new int[rows.length];
        Arrays.fill(heads, NONE);
        for (int row = rows.length - 1; row >= 0; row--) {
            int slot = hashes[row] % heads.length;
            chain[row] = heads[slot];
            heads[slot] = row;
        }
    }

    /** The number of the key's first row, or {@link #NONE}. */
    int first(ByteSink key) {
        return from(heads[KeyHash.forState(key.array(), 0, key.size()) % heads.length], key);
    }

    int next(int row, ByteSink key) {
        return from(chain[row], key);
    }

    byte[] bytes(int row) {
        return rows[row];
    }

    private int from(int first, ByteSink key) {
        int row = first;
        while (row != NONE
                && !Arrays.equals(rows[row], 0, Math.min(key.size(), rows[row].length), key.array(), 0, key.size())) {
            row = chain[row];
        }
        return row;
    }
}

package dev.millrace.engine.state;

import dev.millrace.engine.binary.Binary;
import java.util.Arrays;

/** A key of a {@link Bucket}, and its value. The arrays belong to the bucket. */
public final class Entry {
    static final int SAVED = -1;

    private static final int OVERHEAD_BYTES = 104;

    final CachedBucket bucket;
    final byte[] key;
    byte[] value;

    /** Decides most comparisons, without a visit to the key's array. */
    private final long prefix;

    /** Whether the store may have this key, so that removing it takes a tombstone. */
    boolean stored;

    boolean deleted;

    /** Its place among the {@link UnsavedEntries}. */
    int unsavedAt = SAVED;

    Entry(CachedBucket bucket, byte[] key, byte[] value, boolean stored) {
        this.bucket = bucket;
        this.key = key;
        this.value = value;
        this.stored = stored;
        prefix = prefixOf(key);
    }

    /** The first eight bytes, padded with zeros, as a number that sorts as they do. */
    static long prefixOf(byte[] key) {
        return Long.reverseBytes(Binary.word(key, 0, Math.min(key.length, Long.BYTES))) ^ Long.MIN_VALUE;
    }

    int compareTo(long otherPrefix, byte[] otherKey) {
        return prefix != otherPrefix ? Long.compare(prefix, otherPrefix) : Arrays.compareUnsigned(key, otherKey);
    }

    public byte[] key() {
        return key;
    }

    /** As of the last put. It is void once the entry has been removed. */
    public byte[] value() {
        return value;
    }

    public boolean keyBeginsWith(byte[] prefix) {
        return key.length >= prefix.length && Arrays.equals(key, 0, prefix.length, prefix, 0, prefix.length);
    }

    long heapBytes() {
        return (long) OVERHEAD_BYTES + key.length + value.length;
    }
}

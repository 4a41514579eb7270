package dev.millrace.engine.state;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a task's store, as it passes from a snapshot to another.
 *
 * @param kind of its bucket; 0 for a group
 * @param qualifier of its bucket, or a group's space
 * @param key of the shuffle; empty in a bucket that all keys share
 * @param entryKey within the bucket; empty for a group
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record StoredEntry(int kind, long qualifier, byte[] key, byte[] entryKey, byte[] value) {
    public static StoredEntry group(long space, byte[] key, byte[] value) {
        return new StoredEntry(0, space, key, Bucket.NOTHING, value);
    }

    /** Another entry of the same bucket. */
    public StoredEntry with(byte[] otherKey, byte[] otherValue) {
        return new StoredEntry(kind, qualifier, key, otherKey, otherValue);
    }

    public StoredEntry withValue(byte[] other) {
        return with(entryKey, other);
    }

    public boolean sharesBucketWith(@Nullable StoredEntry other) {
        return other != null && kind == other.kind && qualifier == other.qualifier && Arrays.equals(key, other.key);
    }
}

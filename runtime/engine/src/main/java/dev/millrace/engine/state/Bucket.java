package dev.millrace.engine.state;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A sorted map of bytes to bytes, of any size. Keys sort by their unsigned bytes. This is only a handle: it is cheap to
 * make, and stays good whatever the cache does. Arrays that are put belong to the bucket, and whoever changes a value in
 * place puts it again.
 */
public final class Bucket {
    /** The lowest key, and a value that says nothing. */
    public static final byte[] NOTHING = {};

    private final Buckets cache;
    private final BucketId id;
    private @Nullable CachedBucket cached;

    Bucket(Buckets cache, BucketId id) {
        this.cache = cache;
        this.id = id;
    }

    public byte @Nullable [] get(byte[] key) {
        CachedBucket bucket = find();
        Entry entry = bucket == null ? null : bucket.get(key);
        return entry == null ? null : entry.value;
    }

    /** The first entry whose key is at least the given one. */
    public @Nullable Entry ceiling(byte[] key) {
        CachedBucket bucket = find();
        return bucket == null ? null : bucket.ceiling(key);
    }

    /** The first entry whose key is above the given one. */
    public @Nullable Entry higher(byte[] key) {
        CachedBucket bucket = find();
        return bucket == null ? null : bucket.higher(key);
    }

    public @Nullable Entry first() {
        return ceiling(NOTHING);
    }

    /** The first entry whose key begins with the prefix. */
    public @Nullable Entry first(byte[] prefix) {
        Entry entry = ceiling(prefix);
        return entry != null && entry.keyBeginsWith(prefix) ? entry : null;
    }

    /** Shows, in order, each entry whose key begins with the prefix. The visitor may change the bucket. */
    public void forEach(byte[] prefix, Consumer<Entry> visitor) {
        for (Entry entry = ceiling(prefix); entry != null && entry.keyBeginsWith(prefix); entry = higher(entry.key)) {
            visitor.accept(entry);
        }
    }

    public void put(byte[] key, byte[] value) {
        CachedBucket bucket = find();
        if (bucket == null) {
            bucket = cache.add(id);
            cached = bucket;
        }
        bucket.put(key, value);
    }

    public void remove(byte[] key) {
        CachedBucket bucket = find();
        if (bucket != null) {
            bucket.remove(key);
            cache.releaseIfEmpty(bucket);
        }
    }

    public void clear() {
        forEach(NOTHING, entry -> remove(entry.key));
    }

    /** Null if it is known to be empty. */
    private @Nullable CachedBucket find() {
        cache.makeRoom();
        if (cached == null || cached.stale) {
            cached = cache.find(id);
        }
        return cached;
    }
}

package dev.millrace.engine.state;

import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A hash table of buckets by their ids. The hashes lie side by side, so that neither a miss nor growth visits a bucket. */
final class BucketTable {
    /** Each with its top bit set, so that 0 marks a free place. */
    private int[] hashes = new int[4];

    private @Nullable CachedBucket[] buckets = new CachedBucket[hashes.length];
    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    @Nullable
    CachedBucket get(BucketId id) {
        int at = placeOf(id);
        return hashes[at] == 0 ? null : buckets[at];
    }

    /** Where the bucket is, or else a free place. */
    private int placeOf(BucketId id) {
        int hash = id.hashCode() | Integer.MIN_VALUE;
        int mask = hashes.length - 1;
        int at = hash & mask;
        while (hashes[at] != 0
                && !(hashes[at] == hash
                        && Objects.requireNonNull(buckets[at]).id.equals(id))) {
            at = (at + 1) & mask;
        }
        return at;
    }

    /** Its id must be new. */
    void add(CachedBucket bucket) {
        if (++size > hashes.length / 2) {
            int[] oldHashes = hashes;
            @Nullable CachedBucket[] oldBuckets = buckets;
            hashes = new int[2 * oldHashes.length];
            buckets = new CachedBucket[hashes.length];
            for (int i = 0; i < oldHashes.length; i++) {
                if (oldHashes[i] != 0) {
                    place(oldHashes[i], oldBuckets[i]);
                }
            }
        }
        place(bucket.id.hashCode() | Integer.MIN_VALUE, bucket);
    }

    private void place(int hash, @Nullable CachedBucket bucket) {
        int mask = hashes.length - 1;
        int at = hash & mask;
        while (hashes[at] != 0) {
            at = (at + 1) & mask;
        }
        hashes[at] = hash;
        buckets[at] = bucket;
    }

    /** It must be there. Those after it that would no longer be found move up. */
    void remove(BucketId id) {
        int mask = hashes.length - 1;
        int free = placeOf(id);
        for (int at = (free + 1) & mask; hashes[at] != 0; at = (at + 1) & mask) {
            if (((at - hashes[at]) & mask) >= ((at - free) & mask)) {
                hashes[free] = hashes[at];
                buckets[free] = buckets[at];
                free = at;
            }
        }
        hashes[free] = 0;
        buckets[free] = null;
        size--;
    }

    void forEach(Consumer<CachedBucket> visitor) {
        for (CachedBucket bucket : buckets) {
            if (bucket != null) {
                visitor.accept(bucket);
            }
        }
    }
}

package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.Sortable;
import dev.millrace.engine.state.Bucket;
import dev.millrace.engine.state.Entry;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What accumulators do to the values that they keep in a bucket. */
final class Multisets {
    private Multisets() {}

    /** The count that an entry's value begins with. */
    static long countOf(byte[] value) {
        return Sortable.readLong(value, 0);
    }

    /**
     * Changes a key's count, and removes it at zero. A key that is not there cannot be taken out.
     *
     * @param fresh the value for a new key, with room for the count
     * @return the key's value, if it has just come or gone; otherwise null
     */
    static byte @Nullable [] count(Bucket bucket, byte[] key, byte[] fresh, long change) {
        byte[] known = bucket.get(key);
        long count = (known == null ? 0 : countOf(known)) + change;
        if (count <= 0) {
            bucket.remove(key);
            return known;
        }
        byte[] value = known == null ? fresh : known;
        System.arraycopy(Sortable.of(count), 0, value, 0, Long.BYTES);
        bucket.put(key, value);
        return known == null ? value : null;
    }

    /** Where only the first key with the prefix is kept: returns whether this one beats it, which is then removed. */
    static boolean makeFirst(Bucket bucket, byte[] prefix, byte[] key) {
        Entry first = bucket.first(prefix);
        if (first == null) {
            return true;
        }
        boolean beats = Arrays.compareUnsigned(key, first.key()) < 0;
        if (beats) {
            bucket.remove(first.key());
        }
        return beats;
    }
}

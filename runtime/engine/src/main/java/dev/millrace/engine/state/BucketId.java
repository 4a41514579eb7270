package dev.millrace.engine.state;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.KeyHash;
import dev.millrace.engine.data.ByteSink;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Names a bucket, and begins the store's keys for its entries: a hash, the length of the rest, the kind, the qualifier and
 * the key. The hash is what the store's filters hold. The key stands apart so that state can be moved with it.
 */
final class BucketId {
    static final int HASH_BYTES = Integer.BYTES;

    private final byte[] bytes;
    private final int hash;
    private final long qualifier;

    private BucketId(byte[] bytes, long qualifier) {
        this.qualifier = qualifier;
        this.bytes = bytes;
        hash = Integer.reverseBytes((int) Binary.word(bytes, 0, HASH_BYTES));
    }

    /** Uses the two buffers as it likes. */
    static BucketId of(int kind, long qualifier, byte[] key, ByteSink rest, ByteSink whole) {
        rest.setSize(0);
        rest.write(kind);
        Binary.writeLong(rest, qualifier);
        rest.write(key);
        whole.setSize(0);
        Binary.putWord(
                whole.reserve(Long.BYTES), 0, Integer.reverseBytes(KeyHash.forState(rest.array(), 0, rest.size())));
        whole.setSize(HASH_BYTES);
        Binary.writeSize(whole, rest.size());
        whole.write(rest.array(), 0, rest.size());
        return new BucketId(whole.toArray(), qualifier);
    }

    static BucketId ofStoreKey(byte[] storeKey) {
        BinaryReader in = new BinaryReader().wrap(storeKey, HASH_BYTES);
        int rest = in.readSize();
        byte[] bytes = Arrays.copyOf(storeKey, in.position() + rest);
        in.seek(in.position() + 1);
        return new BucketId(bytes, in.readLong());
    }

    static StoredEntry entryOf(byte[] storeKey, byte[] value) {
        BinaryReader in = new BinaryReader().wrap(storeKey, HASH_BYTES);
        int end = in.readSize() + in.position();
        int kind = Byte.toUnsignedInt(storeKey[in.position()]);
        in.seek(in.position() + 1);
        long qualifier = in.readLong();
        return new StoredEntry(
                kind,
                qualifier,
                Arrays.copyOfRange(storeKey, in.position(), end),
                Arrays.copyOfRange(storeKey, end, storeKey.length),
                value);
    }

    long qualifier() {
        return qualifier;
    }

    int length() {
        return bytes.length;
    }

    void writeStoreKey(byte[] entryKey, ByteSink out) {
        out.setSize(0);
        out.write(bytes);
        out.write(entryKey);
    }

    boolean begins(byte[] storeKey) {
        return storeKey.length >= bytes.length && Arrays.equals(bytes, 0, bytes.length, storeKey, 0, bytes.length);
    }

    byte[] entryKey(byte[] storeKey) {
        return Arrays.copyOfRange(storeKey, bytes.length, storeKey.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BucketId id && hash == id.hash && Arrays.equals(bytes, id.bytes);
    }

    /** Never negative, and in the order of the ids. */
    @Override
    public int hashCode() {
        return hash;
    }
}

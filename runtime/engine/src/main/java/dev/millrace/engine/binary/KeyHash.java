package dev.millrace.engine.binary;

/** Two unrelated hashes of a key's bytes. Both decide where stored data lies, so neither may ever change. */
public final class KeyHash {
    private static final long PARTITION_SEED = 0x243f6a8885a308d3L;
    private static final long STATE_SEED = 0x13198a2e03707344L;

    private KeyHash() {}

    /** The shuffle partition that owns the key. */
    public static int partition(byte[] key, int offset, int length, int partitions) {
        return (int) (((hash(PARTITION_SEED, key, offset, length) >>> 32) * partitions) >>> 32);
    }

    /** The lowest of one count's partitions that shares keys with a partition of another count. */
    public static int firstOverlap(int partition, int partitions, int otherPartitions) {
        return (int) ((firstHash(partition, partitions) * otherPartitions) >>> 32);
    }

    /** Likewise the highest. */
    public static int lastOverlap(int partition, int partitions, int otherPartitions) {
        return (int) (((firstHash(partition + 1, partitions) - 1) * otherPartitions) >>> 32);
    }

    private static long firstHash(int partition, int partitions) {
        return (((long) partition << 32) + partitions - 1) / partitions;
    }

    /** Places the key in a task's cache, and orders it in its store. Never negative. */
    public static int forState(byte[] key, int offset, int length) {
        return (int) (hash(STATE_SEED, key, offset, length) >>> 33);
    }

    private static long hash(long seed, byte[] key, int offset, int length) {
        long hash = seed + length;
        for (int done = 0; done < length; done += Long.BYTES) {
            hash ^= Binary.word(key, offset + done, length - done);
            hash = (hash ^ (hash >>> 30)) * 0xbf58476d1ce4e5b9L;
            hash = (hash ^ (hash >>> 27)) * 0x94d049bb133111ebL;
        }
        return hash;
    }
}

package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.state.Bucket;
import java.util.Arrays;

/**
 * The state of one group, in a bucket of its own. The lowest key holds words, of which the first counts the rows. The
 * other keys begin with the number of the accumulator that they belong to.
 */
public final class Group {
    private final Bucket bucket;
    private final boolean retractable;
    private final byte[] words;

    Group(Bucket bucket, int wordCount, boolean retractable) {
        this.bucket = bucket;
        this.retractable = retractable;
        byte[] stored = bucket.get(Bucket.NOTHING);
        words = stored == null ? new byte[wordCount * Long.BYTES] : stored;
    }

    public long rows() {
        return word(0);
    }

    Bucket bucket() {
        return bucket;
    }

    /** Whether rows may be taken out again. If not, it keeps only the values that are its results. */
    boolean isRetractable() {
        return retractable;
    }

    long word(int index) {
        return Binary.word(words, index * Long.BYTES, Long.BYTES);
    }

    void setWord(int index, long value) {
        Binary.putWord(words, index * Long.BYTES, value);
    }

    void addToWord(int index, long more) {
        setWord(index, word(index) + more);
    }

    /** Ends a change. A group without rows leaves nothing behind. */
    void save() {
        if (rows() > 0) {
            bucket.put(Bucket.NOTHING, words);
        } else {
            clear();
        }
    }

    public void clear() {
        bucket.clear();
        Arrays.fill(words, (byte) 0);
    }
}

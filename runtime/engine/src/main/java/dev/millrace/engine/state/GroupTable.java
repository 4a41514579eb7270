package dev.millrace.engine.state;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.KeyHash;
import dev.millrace.engine.data.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A hash table from keys' bytes to a fixed number of words each, with no object per key. It only grows. Entries lie end to
 * end in one array, each a header, the state's words and the key. An entry is known by the index of its first word of
 * state, which never changes.
 */
public final class GroupTable {
    /** What {@link #find} returns for a key that is absent. */
    public static final int ABSENT = 0;

    private static final int EMPTY_TABLE_BYTES = 768;

    /** An entry's share of the index just after it has doubled, and of the lists that mark and sort it. */
    private static final int ENTRY_OVERHEAD_BYTES = 36;

    /** The array grows by half, so a word may take twelve bytes. */
    private static final int WORD_BYTES = 12;

    private static final int MARK_BITS = 8;
    private static final int KEY_LENGTH_MASK = (1 << 24) - 1;

    private final int stateWords;
    private final boolean separate;
    private final HeapMeter meter;
    private final List<Object> objects = new ArrayList<>();

    /** A slot is the hash over the entry, so a probe reads no entry but the one that it is after. */
    private long[] index = new long[16];

    /** A header is the hash, the key's length and the marks. */
    private long[] words = new long[32];

    private int used;
    private int size;
    private long bytes;

    GroupTable(GroupCodec codec, HeapMeter meter) {
        this(codec.words(), codec.isSeparate(), meter);
    }

    public GroupTable(int stateWords, HeapMeter meter) {
        this(stateWords, false, meter);
    }

    private GroupTable(int stateWords, boolean separate, HeapMeter meter) {
        this.separate = separate;
        this.stateWords = stateWords;
        this.meter = meter;
        charge(EMPTY_TABLE_BYTES);
    }

    /** The array that holds every entry's state. An insertion may replace it. */
    public long[] words() {
        return words;
    }

    /** See {@link GroupCodec#separate}. */
    public boolean isSeparate() {
        return separate;
    }

    public int size() {
        return size;
    }

    /** @param hash the key's {@link KeyHash#forState} */
    public int find(int hash, byte[] key, int offset, int length) {
        int mask = index.length - 1;
        for (int at = hash & mask; ; at = (at + 1) & mask) {
            long slot = index[at];
            if (slot == 0 || ((int) (slot >>> 32) == hash && hasKey((int) slot, key, offset, length))) {
                return (int) slot;
            }
        }
    }

    /** Adds an entry for a key that is absent. */
    public int insert(int hash, byte[] key, int offset, int length) {
        int span = span(length);
        if (span > words.length - used) {
            words = Arrays.copyOf(words, Math.toIntExact((used + (long) span) * 3 / 2));
        }
        if (size >= index.length / 8 * 5) {
            growIndex();
        }
        int entry = used + 1;
        words[used] = (long) hash << 32 | (long) length << MARK_BITS;
        for (int done = 0, at = entry + stateWords; done < length; done += Long.BYTES) {
            words[at++] = Binary.word(key, offset + done, length - done);
        }
        place((long) hash << 32 | entry);
        used += span;
        size++;
        charge((long) span * WORD_BYTES + ENTRY_OVERHEAD_BYTES);
        return entry;
    }

    /** All entries, oldest first. */
    public int[] entries() {
        int[] entries = new int[size];
        for (int i = 0, entry = 1; i < size; i++) {
            entries[i] = entry;
            entry += span(keyLength(entry));
        }
        return entries;
    }

    public int hash(int entry) {
        return (int) (words[entry - 1] >>> 32);
    }

    public int keyLength(int entry) {
        return (int) (words[entry - 1] >>> MARK_BITS) & KEY_LENGTH_MASK;
    }

    public void writeKey(int entry, ByteSink out) {
        int length = keyLength(entry);
        byte[] array = out.reserve(length + Long.BYTES);
        for (int done = 0, at = entry + stateWords; done < length; done += Long.BYTES) {
            Binary.putWord(array, out.size() + done, words[at++]);
        }
        out.setSize(out.size() + length);
    }

    /** The object that a word of state refers to, for values that fit no word. */
    public Object object(int word) {
        return objects.get((int) words[word] - 1);
    }

    /** Makes a word of state refer to an object, which takes about {@code objectBytes} of heap. */
    public void setObject(int word, Object value, int objectBytes) {
        int number = (int) words[word];
        if (number == 0) {
            objects.add(value);
            number = objects.size();
        } else {
            objects.set(number - 1, value);
        }
        charge(objectBytes - (words[word] >>> 32));
        words[word] = (long) objectBytes << 32 | number;
    }

    /** Takes the table off its meter, when its owner lets go of it. */
    public void release() {
        charge(-bytes);
    }

    /** Sets one of an entry's marks, and returns whether it was clear. */
    boolean mark(int entry, int bit) {
        long header = words[entry - 1];
        words[entry - 1] = header | bit;
        return (header & bit) == 0;
    }

    void unmark(int entry, int bit) {
        words[entry - 1] &= ~(long) bit;
    }

    /** Reads the slot at which a search would begin. Returns its entry, which may be another key's, or none. */
    int touchSlot(int hash) {
        return (int) index[hash & (index.length - 1)];
    }

    /** Reads both ends of an entry, to bring it into the processor's cache. */
    long touch(int entry) {
        return words[Math.max(entry - 1, 0)] + words[Math.min(entry + stateWords, words.length - 1)];
    }

    private boolean hasKey(int entry, byte[] key, int offset, int length) {
        if (keyLength(entry) != length) {
            return false;
        }
        for (int done = 0, at = entry + stateWords; done < length; done += Long.BYTES) {
            if (words[at++] != Binary.word(key, offset + done, length - done)) {
                return false;
            }
        }
        return true;
    }

    private int span(int keyLength) {
        return 1 + stateWords + ((keyLength + Long.BYTES - 1) >>> 3);
    }

    private void growIndex() {
        long[] old = index;
        index = new long[old.length * 2];
        for (long slot : old) {
            if (slot != 0) {
                place(slot);
            }
        }
    }

    private void place(long slot) {
        int mask = index.length - 1;
        int at = (int) (slot >>> 32) & mask;
        while (index[at] != 0) {
            at = (at + 1) & mask;
        }
        index[at] = slot;
    }

    private void charge(long more) {
        bytes += more;
        meter.add(more);
    }
}

package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.data.ByteSink;

/** Shares out a group's words and keys among its accumulators. The order of the requests is a stored format. */
final class Layout {
    private int words = 1;
    private int collections;

    /** Returns the first of them. */
    int takeWords(int count) {
        words += count;
        return words - count;
    }

    /** Returns a prefix for keys, which begins no other. */
    byte[] takePrefix() {
        ByteSink prefix = new ByteSink(2);
        Binary.writeSize(prefix, collections++);
        return prefix.toArray();
    }

    int prefixes() {
        return collections;
    }

    int words() {
        return words;
    }

    static ByteSink key(byte[] prefix) {
        ByteSink key = new ByteSink(prefix.length + 24);
        key.write(prefix);
        return key;
    }
}

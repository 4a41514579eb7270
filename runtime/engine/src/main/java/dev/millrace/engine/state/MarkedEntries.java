package dev.millrace.engine.state;

import java.util.Arrays;

/** A set of one table's entries, whose cost follows its own size and not the table's. */
public final class MarkedEntries {
    /** Why entries are marked. A table has at most one set for each purpose. */
    public enum Purpose {
        UNSAVED,
        UNSENT
    }

    private final GroupTable table;
    private final int bit;
    private int[] entries = new int[8];
    private int size;

    public MarkedEntries(GroupTable table, Purpose purpose) {
        this.table = table;
        this.bit = 1 << purpose.ordinal();
    }

    public GroupTable table() {
        return table;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public void add(int entry) {
        if (table.mark(entry, bit)) {
            if (size == entries.length) {
                entries = Arrays.copyOf(entries, size + size / 2);
            }
            entries[size++] = entry;
        }
    }

    int size() {
        return size;
    }

    /** Empties the set, and returns its entries in the order in which they joined. */
    public int[] drain() {
        return drain(size);
    }

    /** Likewise for no more than the last few. */
    int[] drain(int most) {
        int[] drained = Arrays.copyOfRange(entries, Math.max(0, size - most), size);
        for (int entry : drained) {
            table.unmark(entry, bit);
        }
        size -= drained.length;
        return drained;
    }
}

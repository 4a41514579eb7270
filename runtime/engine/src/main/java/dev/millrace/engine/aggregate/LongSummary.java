package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.state.GroupTable;

/**
 * For all types that fit a long. The sum is its first word, signed, plus its second times 2^64: the second counts how often
 * the first has wrapped around, and is zero exactly when the sum fits a long.
 */
record LongSummary(Column column) implements Summary {
    @Override
    public void add(Row row, GroupTable table, int entry, boolean first) {
        long[] words = table.words();
        long value = row.getLong(column.field());
        if (column.hasSum()) {
            addToSum(words, entry + column.sum(), value);
        }
        if (column.hasMin()) {
            lower(words, entry + column.min(), value, first);
        }
        if (column.hasMax()) {
            raise(words, entry + column.max(), value, first);
        }
    }

    @Override
    public void write(GroupTable table, int entry, ByteSink out) {
        for (int word = column.count() + 1; word < column.end(); word++) {
            Binary.writeLong(out, table.words()[entry + word]);
        }
    }

    @Override
    public void merge(BinaryReader in, GroupTable table, int entry, boolean first) {
        long[] words = table.words();
        if (column.hasSum()) {
            addToSum(words, entry + column.sum(), in.readLong());
            words[entry + column.sum() + 1] += in.readLong();
        }
        if (column.hasMin()) {
            lower(words, entry + column.min(), in.readLong(), first);
        }
        if (column.hasMax()) {
            raise(words, entry + column.max(), in.readLong(), first);
        }
    }

    @Override
    public void result(Aggregate call, GroupTable table, int entry, Row out, int field) {
        long[] words = table.words();
        Aggregate.Function function = call.function();
        if (function == Aggregate.Function.MIN || function == Aggregate.Function.MAX) {
            out.setLong(field, words[entry + column.extreme(call)]);
            return;
        }
        int at = entry + column.sum();
        ExactResults.setSum(
                call,
                new ExactResults.WideSum(words[at], words[at + 1], column.type().scale()),
                words[entry + column.count()],
                out,
                field);
    }

    private static void addToSum(long[] words, int at, long value) {
        long before = words[at];
        long after = before + value;
        words[at] = after;
        if (((before ^ after) & (value ^ after)) < 0) {
            words[at + 1] += Long.signum(value);
        }
    }

    private static void lower(long[] words, int at, long value, boolean first) {
        words[at] = Math.min(first ? value : words[at], value);
    }

    private static void raise(long[] words, int at, long value, boolean first) {
        words[at] = Math.max(first ? value : words[at], value);
    }
}

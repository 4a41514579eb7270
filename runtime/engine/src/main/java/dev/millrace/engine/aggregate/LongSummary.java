package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Aggregation.Call;
import dev.millrace.engine.state.GroupTable;
import java.math.BigDecimal;
import java.math.BigInteger;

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
    public void result(Call call, GroupTable table, int entry, Row out, int field) {
        long[] words = table.words();
        Aggregation.Function function = call.function();
        if (function == Aggregation.Function.MIN || function == Aggregation.Function.MAX) {
            out.setLong(field, words[entry + column.extreme(call)]);
            return;
        }
        long low = words[entry + column.sum()];
        long wraps = words[entry + column.sum() + 1];
        long count = words[entry + column.count()];
        if (wraps == 0 && call.result().kind() != DataType.Kind.DECIMAL) {
            ExactResults.setInteger(call, function == Aggregation.Function.AVG ? low / count : low, out, field);
        } else {
            ExactResults.set(call, sum(low, wraps), count, out, field);
        }
    }

    private BigDecimal sum(long low, long wraps) {
        int scale = column.type().scale();
        return wraps == 0
                ? BigDecimal.valueOf(low, scale)
                : new BigDecimal(BigInteger.valueOf(wraps).shiftLeft(Long.SIZE).add(BigInteger.valueOf(low)), scale);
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

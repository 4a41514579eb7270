package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.state.GroupTable;

/** For FLOAT and DOUBLE. Both are summed as doubles. NaN is above all numbers, and -0.0 is below 0.0. */
record DoubleSummary(Column column) implements Summary {
    @Override
    public void add(Row row, GroupTable table, int entry, boolean first) {
        double value = row.getDouble(column.field());
        include(table.words(), entry, value, value, value, first);
    }

    @Override
    public void write(GroupTable table, int entry, ByteSink out) {
        long[] words = table.words();
        if (column.hasSum()) {
            Binary.writeLong(out, words[entry + column.sum()]);
        }
        if (column.hasMin()) {
            Binary.writeLong(out, words[entry + column.min()]);
        }
        if (column.hasMax()) {
            Binary.writeLong(out, words[entry + column.max()]);
        }
    }

    @Override
    public void merge(BinaryReader in, GroupTable table, int entry, boolean first) {
        double sum = column.hasSum() ? Double.longBitsToDouble(in.readLong()) : 0;
        double min = column.hasMin() ? Double.longBitsToDouble(in.readLong()) : 0;
        double max = column.hasMax() ? Double.longBitsToDouble(in.readLong()) : 0;
        include(table.words(), entry, sum, min, max, first);
    }

    private void include(long[] words, int entry, double sum, double min, double max, boolean first) {
        if (column.hasSum()) {
            set(words, entry + column.sum(), first ? sum : get(words, entry + column.sum()) + sum);
        }
        if (column.hasMin() && (first || Double.compare(min, get(words, entry + column.min())) < 0)) {
            set(words, entry + column.min(), min);
        }
        if (column.hasMax() && (first || Double.compare(max, get(words, entry + column.max())) > 0)) {
            set(words, entry + column.max(), max);
        }
    }

    @Override
    public void result(Aggregate call, GroupTable table, int entry, Row out, int field) {
        long[] words = table.words();
        double value = switch (call.function()) {
            case SUM -> get(words, entry + column.sum());
            case AVG -> get(words, entry + column.sum()) / (double) words[entry + column.count()];
            default -> get(words, entry + column.extreme(call));
        };
        out.setDouble(field, call.result().kind() == DataType.Kind.FLOAT ? (float) value : value);
    }

    private static double get(long[] words, int at) {
        return Double.longBitsToDouble(words[at]);
    }

    private static void set(long[] words, int at, double value) {
        words[at] = Double.doubleToLongBits(value);
    }
}

package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.state.GroupTable;
import java.math.BigDecimal;

/** For decimals too wide for a long. */
record DecimalSummary(Column column) implements Summary {
    private static final int DECIMAL_BYTES = 120;

    @Override
    public void add(Row row, GroupTable table, int entry, boolean first) {
        BigDecimal value = row.getBigDecimal(column.field());
        include(table, entry, value, value, value, first);
    }

    @Override
    public void write(GroupTable table, int entry, ByteSink out) {
        if (column.hasSum()) {
            Binary.writeDecimal(out, get(table, entry + column.sum()));
        }
        if (column.hasMin()) {
            Binary.writeDecimal(out, get(table, entry + column.min()));
        }
        if (column.hasMax()) {
            Binary.writeDecimal(out, get(table, entry + column.max()));
        }
    }

    @Override
    public void merge(BinaryReader in, GroupTable table, int entry, boolean first) {
        int scale = column.type().scale();
        BigDecimal sum = column.hasSum() ? in.readDecimal(scale) : BigDecimal.ZERO;
        BigDecimal min = column.hasMin() ? in.readDecimal(scale) : BigDecimal.ZERO;
        BigDecimal max = column.hasMax() ? in.readDecimal(scale) : BigDecimal.ZERO;
        include(table, entry, sum, min, max, first);
    }

    private void include(GroupTable table, int entry, BigDecimal sum, BigDecimal min, BigDecimal max, boolean first) {
        if (column.hasSum()) {
            int at = entry + column.sum();
            table.setObject(at, first ? sum : get(table, at).add(sum), DECIMAL_BYTES);
        }
        if (column.hasMin() && (first || min.compareTo(get(table, entry + column.min())) < 0)) {
            table.setObject(entry + column.min(), min, DECIMAL_BYTES);
        }
        if (column.hasMax() && (first || max.compareTo(get(table, entry + column.max())) > 0)) {
            table.setObject(entry + column.max(), max, DECIMAL_BYTES);
        }
    }

    @Override
    public void result(Aggregate call, GroupTable table, int entry, Row out, int field) {
        switch (call.function()) {
            case SUM, AVG -> {
                long count = table.words()[entry + column.count()];
                ExactResults.set(call, get(table, entry + column.sum()), count, out, field);
            }
            default -> out.setBigDecimal(field, get(table, entry + column.extreme(call)));
        }
    }

    private static BigDecimal get(GroupTable table, int word) {
        return (BigDecimal) table.object(word);
    }
}

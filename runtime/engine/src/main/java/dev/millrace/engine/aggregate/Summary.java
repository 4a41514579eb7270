package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.state.GroupTable;

/**
 * Keeps the sum, the least and the greatest of one {@link Column}'s values, or those of them that calls need. The caller
 * keeps the count, passes no NULL, and says which value is a group's {@code first}.
 */
sealed interface Summary permits LongSummary, DoubleSummary, DecimalSummary, SliceSummary {
    static Summary of(Column column) {
        return switch (column.isOnlyCounted()
                ? DataType.Storage.LONG
                : column.type().storage()) {
            case LONG -> new LongSummary(column);
            case DOUBLE -> new DoubleSummary(column);
            case BIG_DECIMAL -> new DecimalSummary(column);
            case SLICE -> new SliceSummary(column);
        };
    }

    void add(Row row, GroupTable table, int entry, boolean first);

    void write(GroupTable table, int entry, ByteSink out);

    void merge(BinaryReader in, GroupTable table, int entry, boolean first);

    /** Sets a field to the result of a call other than COUNT, for a group that has values. */
    void result(Aggregate call, GroupTable table, int entry, Row out, int field);
}

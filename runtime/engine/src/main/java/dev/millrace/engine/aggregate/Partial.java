package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregation;
import java.util.List;

/** Reads what {@link Accumulators#write} wrote, for an {@link Aggregator}. Each part is at its argument's field. */
public final class Partial {
    final long[] counts;
    final Row sums;
    final long[] wraps;
    final Row least;
    final Row greatest;

    private final List<Column> columns;
    private final FieldCodec[] codecs;
    private long rows;

    public Partial(Aggregation aggregation) {
        int width = aggregation.input().width();
        columns = new Accumulators(aggregation).columns();
        codecs = columns.stream()
                .map(column -> FieldCodec.ofValue(column.type(), column.field()))
                .toArray(FieldCodec[]::new);
        counts = new long[width];
        wraps = new long[width];
        sums = new Row(width);
        least = new Row(width);
        greatest = new Row(width);
    }

    public long rows() {
        return rows;
    }

    public void read(BinaryReader in) {
        rows = Accumulators.readRowCount(in);
        for (int i = 0; i < codecs.length; i++) {
            Column column = columns.get(i);
            counts[column.field()] = rows - in.readLong();
            if (counts[column.field()] > 0) {
                readSummary(column, codecs[i], in);
            }
        }
    }

    private void readSummary(Column column, FieldCodec codec, BinaryReader in) {
        if (column.hasSum()) {
            codec.read(in, sums);
            wraps[column.field()] = column.type().storage() == DataType.Storage.LONG ? in.readLong() : 0;
        }
        if (column.hasMin()) {
            codec.read(in, least);
        }
        if (column.hasMax()) {
            codec.read(in, greatest);
        }
    }
}

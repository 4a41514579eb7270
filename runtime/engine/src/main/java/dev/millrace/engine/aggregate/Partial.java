package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregation;
import java.util.Arrays;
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

    /** Writes what {@link #read} reads. */
    void write(ByteSink out) {
        Binary.writeLong(out, rows);
        for (int i = 0; i < codecs.length; i++) {
            Column column = columns.get(i);
            Binary.writeLong(out, rows - counts[column.field()]);
            if (counts[column.field()] > 0) {
                writeSummary(column, codecs[i], out);
            }
        }
    }

    /** Makes it some rows, of which no field has a value. */
    void reset(long rowCount) {
        rows = rowCount;
        Arrays.fill(counts, 0);
    }

    /** Takes all that another has of one field. */
    void copy(int field, Partial other, int otherField) {
        counts[field] = other.counts[otherField];
        wraps[field] = other.wraps[otherField];
        sums.set(field, other.sums, otherField);
        least.set(field, other.least, otherField);
        greatest.set(field, other.greatest, otherField);
    }

    private void writeSummary(Column column, FieldCodec codec, ByteSink out) {
        if (column.hasSum()) {
            codec.write(sums, out);
            if (column.type().storage() == DataType.Storage.LONG) {
                Binary.writeLong(out, wraps[column.field()]);
            }
        }
        if (column.hasMin()) {
            codec.write(least, out);
        }
        if (column.hasMax()) {
            codec.write(greatest, out);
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

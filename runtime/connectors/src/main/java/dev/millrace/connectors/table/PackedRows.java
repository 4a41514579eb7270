package dev.millrace.connectors.table;

import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.plan.TableRows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's rows, one after another in one array. */
final class PackedRows implements TableRows {
    static final int MAX_ROWS = 500_000;

    /** Short values, and fields that JSON leaves out, can take more room here than in the file. */
    private static final int MAX_BYTES = 4 * LoadedTable.MAX_FILE_BYTES;

    private final FieldCodec codec;
    private final int width;
    private final byte[] bytes;
    private final int count;
    private volatile @Nullable String rejection;

    private PackedRows(Builder built) {
        codec = built.codec;
        width = built.width;
        bytes = built.bytes.toArray();
        count = built.count;
    }

    @Override
    public void reject(String reason) {
        rejection = reason;
    }

    @Nullable
    String rejection() {
        return rejection;
    }

    int count() {
        return count;
    }

    @Override
    public void forEach(RowConsumer consumer) {
        BinaryReader reader = new BinaryReader().wrap(bytes, 0);
        Row row = new Row(width);
        for (int i = 0; i < count; i++) {
            codec.read(reader, row);
            consumer.accept(row);
        }
    }

    /** Copies the rows that it is given. */
    static final class Builder implements RowConsumer {
        private final FieldCodec codec;
        private final int width;
        private final ByteSink bytes = new ByteSink(1024);
        private int count;

        Builder(List<Field> columns) {
            codec = FieldCodec.ofValues(columns, 0);
            width = columns.size();
        }

        @Override
        public void accept(Row row) {
            codec.write(row, bytes);
            count++;
            if (count > MAX_ROWS) {
                throw new BadRowException(
                        "the table has more than " + MAX_ROWS + " rows, which is the limit; " + LoadedTable.SHRINK);
            }
            if (bytes.size() > MAX_BYTES) {
                throw new BadRowException("the rows take more than " + (MAX_BYTES >> 20)
                        + " MiB of memory, which is the limit; " + LoadedTable.SHRINK);
            }
        }

        PackedRows build() {
            return new PackedRows(this);
        }
    }
}

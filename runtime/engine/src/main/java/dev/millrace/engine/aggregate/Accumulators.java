package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.state.GroupCodec;
import dev.millrace.engine.state.GroupTable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * All the calls of one aggregation. A group's state is its count of rows, and then its {@link Column}s. Its bytes, in a
 * partial aggregate as in the store, are that count, and for each column the count of NULLs and the summary of the rest.
 */
public final class Accumulators implements GroupCodec {
    private static final int ALL_ROWS = -1;

    private final Column[] columns;
    private final Summary[] summaries;
    private final Aggregate[] calls;
    private final int[] columnOfCall;
    private final int words;

    public Accumulators(Aggregation aggregation) {
        calls = aggregation.calls().toArray(Aggregate[]::new);
        List<Integer> fields = Arrays.stream(calls)
                .map(Aggregate::argument)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
        columns = new Column[fields.size()];
        int next = 1;
        for (int i = 0; i < columns.length; i++) {
            int field = fields.get(i);
            columns[i] = Column.of(field, aggregation.input().type(field), aggregation.calls(), next);
            next = columns[i].end();
        }
        words = next;
        summaries = Arrays.stream(columns).map(Summary::of).toArray(Summary[]::new);
        columnOfCall = Arrays.stream(calls)
                .mapToInt(call -> call.argument() == null ? ALL_ROWS : fields.indexOf(call.argument()))
                .toArray();
    }

    List<Column> columns() {
        return List.of(columns);
    }

    /** The input fields whose values a group keeps, and which have no bound on their length. */
    public int[] unboundedFields() {
        return IntStream.range(0, columns.length)
                .filter(i -> summaries[i] instanceof SliceSummary)
                .map(i -> columns[i].field())
                .toArray();
    }

    @Override
    public int words() {
        return words;
    }

    public void add(Row row, GroupTable table, int entry) {
        long[] state = table.words();
        state[entry]++;
        for (int i = 0; i < columns.length; i++) {
            Column column = columns[i];
            if (row.isNull(column.field())) {
                continue;
            }
            boolean first = state[entry + column.count()]++ == 0;
            // Naming the two common kinds keeps this call from ever being megamorphic.
            if (summaries[i] instanceof LongSummary longs) {
                longs.add(row, table, entry, first);
            } else if (summaries[i] instanceof DoubleSummary doubles) {
                doubles.add(row, table, entry, first);
            } else {
                summaries[i].add(row, table, entry, first);
            }
        }
    }

    @Override
    public void write(GroupTable table, int entry, ByteSink out) {
        long[] state = table.words();
        Binary.writeLong(out, state[entry]);
        for (int i = 0; i < columns.length; i++) {
            long count = state[entry + columns[i].count()];
            Binary.writeLong(out, state[entry] - count);
            if (count > 0) {
                summaries[i].write(table, entry, out);
            }
        }
    }

    /** How many rows the group at the reader sums up. */
    public static long readRowCount(BinaryReader in) {
        return in.readLong();
    }

    @Override
    public void merge(BinaryReader in, GroupTable table, int entry) {
        long[] state = table.words();
        long rows = readRowCount(in);
        state[entry] += rows;
        for (int i = 0; i < columns.length; i++) {
            long count = rows - in.readLong();
            if (count > 0) {
                int at = entry + columns[i].count();
                summaries[i].merge(in, table, entry, state[at] == 0);
                state[at] += count;
            }
        }
    }

    /**
     * Sets a field for each call, from {@code firstField} on.
     *
     * @throws BadRowException if a result does not fit its type
     */
    public void results(GroupTable table, int entry, Row out, int firstField) {
        long[] state = table.words();
        for (int i = 0; i < calls.length; i++) {
            int column = columnOfCall[i];
            long count = state[column == ALL_ROWS ? entry : entry + columns[column].count()];
            if (calls[i].function() == Aggregate.Function.COUNT) {
                out.setLong(firstField + i, count);
            } else if (count == 0) {
                out.setNull(firstField + i);
            } else if (summaries[column] instanceof LongSummary longs) {
                longs.result(calls[i], table, entry, out, firstField + i);
            } else {
                summaries[column].result(calls[i], table, entry, out, firstField + i);
            }
        }
    }

    /** The length of the strings that a group holds. */
    public long unboundedLength(GroupTable table, int entry) {
        long length = 0;
        for (int i = 0; i < columns.length; i++) {
            if (summaries[i] instanceof SliceSummary slices && table.words()[entry + columns[i].count()] > 0) {
                length += slices.length(table, entry);
            }
        }
        return length;
    }
}

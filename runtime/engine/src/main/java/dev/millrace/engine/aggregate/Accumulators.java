package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Keyed;
import dev.millrace.engine.state.GroupCodec;
import dev.millrace.engine.state.GroupTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All the calls of one aggregation. A group's state is its count of rows, and then its {@link Column}s. Its bytes, in a
 * partial aggregate as in the store, are that count, and for each column the count of NULLs and the summary of the rest.
 *
 * <p>After an edit has changed the calls, they have not all seen the same rows. Each then has a column of its own, and
 * the bytes in the store begin with a NULL.
 */
public final class Accumulators implements GroupCodec {
    private static final int ALL_ROWS = -1;

    private final Keyed input;
    private final Aggregate[] calls;
    private final int[] columnOfCall;
    private Column[] columns = {};
    private Summary[] summaries = {};
    private int words;

    /** Once calls are separate, their columns in the order of a partial aggregate. */
    private int @Nullable [] partialOrder;

    public Accumulators(Aggregation aggregation) {
        input = aggregation.input();
        calls = aggregation.calls().toArray(Aggregate[]::new);
        List<Integer> fields = Arrays.stream(calls)
                .map(Aggregate::argument)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
        layOut(fields, column -> aggregation.calls());
        columnOfCall = Arrays.stream(calls)
                .mapToInt(call -> call.argument() == null ? ALL_ROWS : fields.indexOf(call.argument()))
                .toArray();
    }

    private void layOut(List<Integer> fields, IntFunction<List<Aggregate>> callsOfColumn) {
        columns = new Column[fields.size()];
        words = 1;
        for (int i = 0; i < columns.length; i++) {
            columns[i] = Column.of(fields.get(i), input.type(fields.get(i)), callsOfColumn.apply(i), words);
            words = columns[i].end();
        }
        summaries = Arrays.stream(columns).map(Summary::of).toArray(Summary[]::new);
    }

    @Override
    public void separate() {
        List<Integer> fields = new ArrayList<>();
        List<Aggregate> owners = new ArrayList<>();
        for (int i = 0; i < calls.length; i++) {
            Integer field = calls[i].argument();
            if (field != null) {
                columnOfCall[i] = fields.size();
                fields.add(field);
                owners.add(calls[i]);
            }
        }
        layOut(fields, column -> List.of(owners.get(column)));
        partialOrder = IntStream.range(0, columns.length)
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(i -> columns[i].field())
                        .thenComparingInt(i -> columns[i].place()))
                .mapToInt(i -> i)
                .toArray();
    }

    @Override
    public boolean isSeparate() {
        return partialOrder != null;
    }

    /** The first of the two words of a SUM or an AVG. */
    int sumWord(int call) {
        return columns[columnOfCall[call]].sum();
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
        if (isSeparate()) {
            Binary.writeNull(out);
        }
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
    public void load(BinaryReader in, GroupTable table, int entry) {
        if (in.skipNull()) {
            mergeColumns(in, table, entry);
        } else {
            merge(in, table, entry);
        }
    }

    /** Adds a partial aggregate, whose calls always share their columns. */
    public void merge(BinaryReader in, GroupTable table, int entry) {
        if (partialOrder == null) {
            mergeColumns(in, table, entry);
        } else {
            distribute(partialOrder, in, table, entry);
        }
    }

    private void distribute(int[] order, BinaryReader in, GroupTable table, int entry) {
        long[] state = table.words();
        long rows = readRowCount(in);
        state[entry] += rows;
        Column previous = null;
        long count = 0;
        int start = 0;
        for (int i : order) {
            Column column = columns[i];
            if (previous == null || previous.field() != column.field()) {
                count = rows - in.readLong();
            } else if (previous.place() == column.place()) {
                in.seek(start);
            }
            previous = column;
            start = in.position();
            if (count > 0) {
                summaries[i].merge(in, table, entry, state[entry + column.count()] == 0);
                state[entry + column.count()] += count;
            }
        }
    }

    private void mergeColumns(BinaryReader in, GroupTable table, int entry) {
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

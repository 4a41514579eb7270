package dev.millrace.engine.operator;

import dev.millrace.engine.aggregate.Accumulators;
import dev.millrace.engine.aggregate.Arguments;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.binary.RowCodec;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Keyed;
import dev.millrace.engine.plan.OperatorPlan;
import dev.millrace.engine.plan.Processing;
import dev.millrace.engine.reject.RowPrinter;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameEntries;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what an operator or its pipeline leaves out into JSON, with the names that the query gave its columns. */
final class RejectedRows {
    /** The member that says how many rows a partial aggregate stands for. */
    private static final Field ROWS = new Field("millrace.rows", DataType.of(DataType.Kind.BIGINT));

    private final OperatorPlan plan;
    private final List<Input> inputs;
    private final RowPrinter results;
    private final @Nullable FieldCodec arguments;

    /** The row has room for {@link #ROWS} after the input's fields. */
    private record Input(Keyed shape, RowCodec codec, RowPrinter printer, Row row) {
        Row cleared() {
            row.setNull(0, shape.width() + 1);
            return row;
        }
    }

    RejectedRows(OperatorPlan plan, Function<List<Field>, RowPrinter> printers) {
        this.plan = plan;
        inputs = plan.inputs().stream()
                .map(input -> new Input(
                        input,
                        new RowCodec(input, 0),
                        printers.apply(Stream.concat(input.fields().stream(), Stream.of(ROWS))
                                .toList()),
                        new Row(input.width() + 1)))
                .toList();
        results = printers.apply(resultFields(plan));
        arguments = plan instanceof Aggregation aggregation ? Arguments.codec(aggregation) : null;
    }

    /** Those that a result begins with. The numbers that some operators put after the row are left out. */
    private static List<Field> resultFields(OperatorPlan plan) {
        if (plan instanceof Processing processing) {
            return processing.columns();
        }
        if (!(plan instanceof Aggregation aggregation)) {
            return plan.inputs().stream()
                    .flatMap(input -> input.fields().stream())
                    .toList();
        }
        List<Field> fields = new ArrayList<>(aggregation.input().keys());
        if (aggregation.window() != null) {
            DataType timestamp = DataType.of(DataType.Kind.TIMESTAMP);
            fields.addAll(List.of(new Field("window_start", timestamp), new Field("window_end", timestamp)));
        }
        aggregation.calls().forEach(call -> fields.add(new Field(call.name(), call.result())));
        return fields;
    }

    byte[] result(Row row) {
        return results.print(row);
    }

    byte[] key(byte[] key) {
        Input input = inputs.get(0);
        input.codec().keys().read(key, 0, input.cleared());
        return input.printer().print(input.row());
    }

    /** How many rows the entry at the cursor stands for. */
    long rows(Frame frame, FrameEntries entry) {
        if (frame.kind() != Frame.Kind.PARTIALS) {
            return 1;
        }
        BinaryReader value = new BinaryReader().wrap(frame.bytes(), entry.valueOffset());
        if (plan.usesEventTime()) {
            value.readLong();
        }
        return Accumulators.readRowCount(value);
    }

    /** The source's row if the entry brought it along, and otherwise the columns that it has. */
    byte[] entry(Frame frame, FrameEntries entry) {
        byte[] bytes = frame.bytes();
        Input input = inputs.get(arguments == null ? RowSender.inputOf(bytes, entry.valueOffset()) : 0);
        Row row = input.cleared();
        byte[] sourceRow;
        if (arguments == null) {
            sourceRow = RowSender.sourceRowOf(bytes, entry.valueOffset());
            input.codec().values().read(bytes, RowSender.fieldsOffset(bytes, entry.valueOffset()), row);
        } else {
            sourceRow = readAggregated(frame, entry, arguments, row);
        }
        input.codec().keys().read(bytes, entry.keyOffset(), row);
        return sourceRow.length > 0 ? sourceRow : input.printer().print(row);
    }

    /** Returns the source's row, which may be empty. */
    private byte[] readAggregated(Frame frame, FrameEntries entry, FieldCodec codec, Row row) {
        Keyed input = plan.inputs().get(0);
        BinaryReader value = new BinaryReader().wrap(frame.bytes(), entry.valueOffset());
        long time = input.time().isEvent() ? value.readLong() : 0;
        if (frame.kind() == Frame.Kind.PARTIALS) {
            row.setLong(input.width(), Accumulators.readRowCount(value));
            value.seek(entry.end());
        } else {
            codec.read(value, row);
            IntStream.range(0, input.width()).filter(field -> !travels(field)).forEach(row::setNull);
        }
        if (input.time().isEvent()) {
            row.setLong(input.time().field(), time);
        }
        return Arrays.copyOfRange(frame.bytes(), value.position(), entry.end());
    }

    /** Of an argument that is only counted, the entry says no more than that it is not NULL. */
    private boolean travels(int field) {
        return ((Aggregation) plan)
                .calls().stream()
                        .anyMatch(call -> Objects.equals(call.argument(), field)
                                && (call.distinct() || call.function() != Aggregate.Function.COUNT));
    }
}

package dev.millrace.sql;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.DataType.Storage;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.Output;
import dev.millrace.engine.plan.SourceStage;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.plan.Surroundings;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Moves rows through a stage's pipeline as text, with the JDK's own conversions. NULL is written {@code NULL}. */
final class Rows {
    private Rows() {}

    static List<Field> columns(JobPlan plan, Output output) {
        return output instanceof Output.ToSink sink
                ? sink.columns()
                : ((StatefulStage) plan.stage(((Output.ToShuffle) output).stage()))
                        .operator()
                        .inputs()
                        .get(((Output.ToShuffle) output).input())
                        .fields();
    }

    /** What the first source's first output gets of these rows, whose fields are separated by {@code |}. */
    static List<String> run(JobPlan plan, String... rows) {
        SourceStage stage = (SourceStage) plan.stages().get(0);
        return run(plan, stage, stage.columns().stream().map(Field::type).toList(), rows)
                .get(0);
    }

    static List<List<String>> run(JobPlan plan, Stage stage, List<DataType> input, String... rows) {
        List<List<String>> results = new ArrayList<>();
        List<RowConsumer> outputs = new ArrayList<>();
        for (Output output : stage.outputs()) {
            List<String> lines = new ArrayList<>();
            results.add(lines);
            outputs.add(row -> lines.add(format(row, columns(plan, output))));
        }
        RowConsumer pipeline = stage.pipeline().instantiate(outputs, Surroundings.of(InstantSource.system()));
        Row row = new Row(input.size());
        for (String line : rows) {
            String[] fields = line.split("\\|", -1);
            for (int i = 0; i < input.size(); i++) {
                boolean decoded = !(stage instanceof SourceStage source)
                        || source.decoded().contains(i);
                set(row, i, input.get(i), decoded && i < fields.length ? fields[i] : "NULL");
            }
            pipeline.accept(row);
        }
        return results;
    }

    private static void set(Row row, int field, DataType type, String text) {
        if (text.equals("NULL")) {
            row.setNull(field);
            return;
        }
        switch (type.kind()) {
            case BOOLEAN -> row.setLong(field, Boolean.parseBoolean(text) ? 1 : 0);
            case FLOAT -> row.setDouble(field, Float.parseFloat(text));
            case DOUBLE -> row.setDouble(field, Double.parseDouble(text));
            case DATE -> row.setLong(field, LocalDate.parse(text).toEpochDay());
            case TIMESTAMP -> row.setLong(field, Instant.parse(text).toEpochMilli());
            case STRING, BYTES -> {
                // Within a larger array, as a decoder leaves it.
                byte[] padded = ("<<" + text + ">>").getBytes(StandardCharsets.UTF_8);
                row.setSlice(field, padded, 2, padded.length - 4);
            }
            default -> {
                BigDecimal value = new BigDecimal(text).setScale(type.scale());
                if (type.storage() == Storage.LONG) {
                    row.setLong(field, value.unscaledValue().longValueExact());
                } else {
                    row.setBigDecimal(field, value);
                }
            }
        }
    }

    private static String format(Row row, List<Field> columns) {
        return IntStream.range(0, columns.size())
                .mapToObj(i ->
                        row.isNull(i) ? "NULL" : format(row, i, columns.get(i).type()))
                .collect(Collectors.joining("|"));
    }

    private static String format(Row row, int field, DataType type) {
        return switch (type.kind()) {
            case BOOLEAN -> String.valueOf(row.getLong(field) != 0);
            case FLOAT -> String.valueOf((float) row.getDouble(field));
            case DOUBLE -> String.valueOf(row.getDouble(field));
            case DATE -> LocalDate.ofEpochDay(row.getLong(field)).toString();
            case TIME -> LocalTime.ofNanoOfDay(row.getLong(field) * 1_000_000).toString();
            case TIMESTAMP -> Instant.ofEpochMilli(row.getLong(field)).toString();
            case STRING, BYTES -> row.getSlice(field).toString();
            default ->
                (type.storage() == Storage.LONG
                                ? BigDecimal.valueOf(row.getLong(field), type.scale())
                                : row.getBigDecimal(field))
                        .toPlainString();
        };
    }
}

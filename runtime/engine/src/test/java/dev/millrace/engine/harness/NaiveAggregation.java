package dev.millrace.engine.harness;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Aggregate.Function;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Window;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Works an aggregation out from all of its lines at once, by the rules of SQL and with none of the engine's code. */
public final class NaiveAggregation {
    private final Aggregation aggregation;
    private final Map<List<String>, List<List<String>>> groups = new HashMap<>();
    private long lateRows;

    /** Each partition's own watermark decides what is late, which is exact for one partition, or if nothing is late. */
    public NaiveAggregation(Aggregation aggregation, long delayMillis, List<List<String>> partitions) {
        this.aggregation = aggregation;
        partitions.forEach(lines -> addAll(lines, delayMillis));
    }

    private void addAll(List<String> lines, long delayMillis) {
        long watermark = Long.MIN_VALUE;
        for (String line : lines) {
            List<String> row = TextCodecs.fields(line);
            List<String> key = new ArrayList<>(row.subList(0, aggregation.keyCount()));
            Window.Fixed window = (Window.Fixed) aggregation.window();
            if (window != null) {
                long time = Long.parseLong(row.get(aggregation.input().time().field()));
                long start = Math.floorDiv(time, window.sizeMillis()) * window.sizeMillis();
                long end = start + window.sizeMillis();
                if (watermark >= end - 1) {
                    lateRows++;
                    continue;
                }
                watermark = Math.max(watermark, time - delayMillis);
                key.addAll(List.of(Long.toString(start), Long.toString(end)));
            }
            groups.computeIfAbsent(key, absent -> new ArrayList<>()).add(row);
        }
    }

    public long lateRows() {
        return lateRows;
    }

    /** One for each group, sorted. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        groups.forEach((key, rows) -> {
            List<String> fields = new ArrayList<>(key);
            aggregation.calls().forEach(call -> fields.add(result(call, rows)));
            lines.add(String.join("|", fields));
        });
        Collections.sort(lines);
        return lines;
    }

    private String result(Aggregate call, List<List<String>> rows) {
        if (call.argument() == null) {
            return Integer.toString(rows.size());
        }
        List<String> values = rows.stream()
                .map(row -> row.get(call.argument()))
                .filter(value -> !value.equals(TextCodecs.NULL))
                .toList();
        if (values.isEmpty() && call.function() != Function.COUNT) {
            return TextCodecs.NULL;
        }
        Comparator<String> order = call.result().kind() == DataType.Kind.STRING
                ? Comparator.comparing(text -> text.codePoints().toArray(), Arrays::compare)
                : Comparator.comparing(BigDecimal::new);
        return switch (call.function()) {
            case COUNT -> Integer.toString(values.size());
            case MIN -> Collections.min(values, order);
            case MAX -> Collections.max(values, order);
            case SUM -> divideSum(values, 1, call.result());
            case AVG -> divideSum(values, values.size(), call.result());
            default -> throw new IllegalArgumentException(call.name());
        };
    }

    private static String divideSum(List<String> values, int divisor, DataType type) {
        BigDecimal sum = values.stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
        if (type.kind() == DataType.Kind.DOUBLE) {
            return Double.toString(sum.doubleValue() / divisor);
        }
        RoundingMode rounding = type.kind() == DataType.Kind.DECIMAL ? RoundingMode.HALF_UP : RoundingMode.DOWN;
        return sum.divide(BigDecimal.valueOf(divisor), type.scale(), rounding).toPlainString();
    }
}

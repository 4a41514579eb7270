package dev.millrace.engine.harness;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Aggregate.Function;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.EventTime;
import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.Keyed;
import dev.millrace.engine.plan.Lineage;
import dev.millrace.engine.plan.Output;
import dev.millrace.engine.plan.Pipeline;
import dev.millrace.engine.plan.SourceStage;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.plan.Time;
import dev.millrace.engine.plan.Window;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Plans made by hand: a source whose rows go unchanged into an aggregation, whose results go unchanged to a sink. */
public final class Plans {
    public static final DataType BIGINT = DataType.of(DataType.Kind.BIGINT);
    public static final DataType DOUBLE = DataType.of(DataType.Kind.DOUBLE);
    public static final DataType STRING = DataType.of(DataType.Kind.STRING);
    public static final DataType TIMESTAMP = DataType.of(DataType.Kind.TIMESTAMP);

    public static final String SOURCE = "in";
    public static final String FIRST = "out.aggregate-1";
    public static final String SECOND = "out.aggregate-2";
    public static final Duration IDLE_AFTER = Duration.ofSeconds(30);
    public static final Duration MAX_FUTURE_SKEW = Duration.ofHours(1);
    public static final Aggregate COUNT_ALL = new Aggregate("COUNT(*)", Function.COUNT, null, BIGINT, false, "");

    private static final Lineage UNTRACED = new Lineage(List.of(), List.of(), List.of(), "", "", Map.of());
    private static final Pipeline UNCHANGED = (outputs, surroundings) -> outputs.get(0);

    /** Windows of event time. */
    public record Tumble(int timeField, long sizeMillis, long offsetMillis, ZoneId zone) {}

    private Plans() {}

    public static List<Field> fields(DataType... types) {
        return IntStream.range(0, types.length)
                .mapToObj(i -> new Field("f" + i, types[i]))
                .toList();
    }

    public static Aggregate call(Function function, int field, DataType result) {
        return new Aggregate(function + "(f" + field + ")", function, field, result, false, "");
    }

    /** Without a window, its results are upserts. */
    public static Aggregation aggregation(List<Field> fields, int keyCount, Tumble tumble, List<Aggregate> calls) {
        if (tumble == null) {
            return new Aggregation(new Keyed(fields, keyCount, false, Time.NONE), null, calls, true);
        }
        Window window =
                new Window.Fixed(tumble.sizeMillis(), tumble.sizeMillis(), tumble.offsetMillis(), false, tumble.zone());
        return new Aggregation(
                new Keyed(fields, keyCount, false, Time.event(tumble.timeField())), window, calls, false);
    }

    public static Tumble tumble(int timeField, long sizeMillis) {
        return new Tumble(timeField, sizeMillis, 0, ZoneOffset.UTC);
    }

    /** Counts lines of one word. */
    public static Aggregation wordCount() {
        return aggregation(fields(STRING), 1, null, List.of(COUNT_ALL));
    }

    /** Counts lines of a word and a time. */
    public static Aggregation windowedCount(long sizeMillis) {
        return aggregation(fields(STRING, TIMESTAMP), 1, tumble(1, sizeMillis), List.of(COUNT_ALL));
    }

    public static JobPlan of(Aggregation aggregation) {
        return of(aggregation, 0);
    }

    public static JobPlan of(Aggregation aggregation, long delayMillis) {
        return plan(source(aggregation, delayMillis), last(FIRST, SOURCE, aggregation));
    }

    /** A {@link #windowedCount} whose results are summed up, by word, in longer windows. */
    public static JobPlan rollUp(long firstSize, long secondSize, long delayMillis) {
        Aggregation first = windowedCount(firstSize);
        Aggregation second = aggregation(
                fields(STRING, TIMESTAMP, BIGINT), 1, tumble(1, secondSize), List.of(call(Function.SUM, 2, BIGINT)));
        Pipeline atLastMillisecond = (outputs, surroundings) -> result -> {
            Row row = new Row(3);
            row.setSlice(0, result.getSlice(0));
            row.setLong(1, result.getLong(2) - 1);
            row.setLong(2, result.getLong(3));
            outputs.get(0).accept(row);
        };
        return plan(
                source(first, delayMillis),
                new StatefulStage(
                        FIRST,
                        List.of(SOURCE),
                        first,
                        null,
                        atLastMillisecond,
                        List.of(new Output.ToShuffle(SECOND, 0)),
                        UNTRACED),
                last(SECOND, FIRST, second));
    }

    private static JobPlan plan(Stage... stages) {
        return new JobPlan(List.of(stages), Map.of(), Set.of(), Map.of(), List.of(), false);
    }

    private static SourceStage source(Aggregation reader, long delayMillis) {
        EventTime time = reader.window() == null
                ? null
                : new EventTime(
                        reader.input().time().field(), Duration.ofMillis(delayMillis), IDLE_AFTER, MAX_FUTURE_SKEW);
        Set<Integer> all = IntStream.range(0, reader.input().width()).boxed().collect(Collectors.toSet());
        return new SourceStage(
                SOURCE, reader.input().fields(), all, time, UNCHANGED, List.of(new Output.ToShuffle(FIRST, 0)));
    }

    private static StatefulStage last(String name, String upstream, Aggregation aggregation) {
        List<Field> columns = new ArrayList<>(aggregation.input().keys());
        if (aggregation.window() != null) {
            columns.addAll(List.of(new Field("window_start", TIMESTAMP), new Field("window_end", TIMESTAMP)));
        }
        List<Integer> key = IntStream.range(0, columns.size()).boxed().toList();
        aggregation.calls().forEach(call -> columns.add(new Field(call.name(), call.result())));
        Output sink = new Output.ToSink("out", columns, key, aggregation.window() == null);
        return new StatefulStage(name, List.of(upstream), aggregation, null, UNCHANGED, List.of(sink), UNTRACED);
    }
}

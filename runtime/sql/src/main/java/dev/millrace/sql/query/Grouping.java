package dev.millrace.sql.query;

import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Tumble;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.expr.Types;
import dev.millrace.sql.function.Aggregates;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A GROUP BY.
 *
 * @param shuffled the rows that the stage before sends it: each key, event time and argument once, and no more
 */
public record Grouping(Flow shuffled, Aggregation operator) implements Input {
    /** An aggregate as the query calls it; {@code COUNT(*)} has no argument. */
    public record Measure(
            Aggregation.Function function, @Nullable Term argument, boolean distinct) {
        String text() {
            return function + "(" + (argument == null ? "*" : argument.text()) + ")";
        }
    }

    /** Groups the rows. The result's columns are the keys, then the measures. */
    public static Flow group(Flow rows, List<Term> keys, List<Measure> measures) {
        rows.requireInsertsOnly(keys.isEmpty() ? "an aggregate" : "GROUP BY");
        Windows.Bounds window = Windows.boundsAmong(keys).orElse(null);
        if (measures.stream().noneMatch(Measure::distinct)) {
            return build(rows, keys, window, measures);
        }
        if (window == null) {
            throw new QueryException(
                    "DISTINCT in an aggregate is not supported without a window; group by a TUMBLE window");
        }
        return DistinctAggregates.group(rows, keys, window, measures);
    }

    /** @param rows a source's, or with a window, the results of a grouping by the same window */
    static Flow build(Flow rows, List<Term> keys, Windows.@Nullable Bounds window, List<Measure> measures) {
        List<Term> fields = new ArrayList<>();
        for (Term key : keys) {
            if (!(key.expr() instanceof Expr.Literal) && (window == null || !window.determines(key))) {
                intern(fields, key);
            }
        }
        int keyCount = fields.size();
        Tumble tumble = null;
        if (window != null) {
            Term time = rows.input() instanceof Grouping earlier
                    ? result(earlier.operator().keyCount(), Types.TIMESTAMP, Windows.START.name())
                    : ((Table) rows.input()).scan().columns().get(window.timeColumn());
            tumble = window.over(intern(fields, time));
        }

        List<Term> results = new ArrayList<>();
        for (Term key : keys) {
            if (window != null && window.determines(key)) {
                results.add(window.fromResult(key, keyCount));
            } else {
                results.add(
                        key.expr() instanceof Expr.Literal ? key : result(intern(fields, key), key.type(), key.text()));
            }
        }
        List<Aggregation.Call> calls = new ArrayList<>();
        for (Measure measure : measures) {
            Aggregation.Call call = call(measure, fields);
            results.add(result(keyCount + (window == null ? 0 : 2) + calls.size(), call.result(), call.name()));
            calls.add(call);
        }
        List<Field> input = fields.stream()
                .map(field -> new Field(field.text(), field.type()))
                .toList();
        Grouping grouping =
                new Grouping(rows.project(fields), new Aggregation(input, keyCount, tumble, List.copyOf(calls)));
        return new Flow(grouping, List.of(), results);
    }

    @Override
    public boolean updating() {
        return operator.window() == null;
    }

    @Override
    public String canonical() {
        List<String> parts = new ArrayList<>(List.of(shuffled.canonical(), "keys " + operator.keyCount()));
        Tumble window = operator.window();
        if (window != null) {
            parts.add("tumble " + window.timeField() + " " + window.sizeMillis() + " " + window.offsetMillis() + " "
                    + window.zone().getId());
        }
        operator.calls().forEach(call -> parts.add(call.function() + " " + Objects.toString(call.argument(), "*")));
        return Term.digest("aggregate", parts);
    }

    private static Aggregation.Call call(Measure measure, List<Term> fields) {
        Term argument = measure.argument();
        if (argument == null) {
            return new Aggregation.Call(measure.text(), measure.function(), null, Types.BIGINT);
        }
        return new Aggregation.Call(
                measure.text(),
                measure.function(),
                intern(fields, argument),
                Aggregates.resultType(measure.function(), argument.type()));
    }

    private static Term result(int index, DataType type, String text) {
        return Term.column(index, type, text, "result " + index);
    }

    /** The index of the field with this value, which is added if there is none. */
    private static int intern(List<Term> fields, Term term) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).canonical().equals(term.canonical())) {
                return i;
            }
        }
        fields.add(term);
        return fields.size() - 1;
    }
}

package dev.millrace.sql;

import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.job.Sink;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Output;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.Suggestions;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.query.Flow;
import dev.millrace.sql.query.Grouping;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Checks a query's columns against its sink's key. */
final class SinkOutput {
    private SinkOutput() {}

    /** @throws JobException if two columns share a name, or the key is not one that the query allows */
    static Output.ToSink of(Sink sink, Flow flow, List<String> names) {
        List<Field> columns = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!seen.add(name)) {
                throw new JobException(
                        Reason.InvalidSql,
                        "sink " + sink.name() + ": two of the query's columns are named " + name
                                + "; rename one with AS");
            }
            columns.add(new Field(name, flow.columns().get(columns.size()).type()));
        }
        List<Integer> key = new ArrayList<>();
        for (String name : sink.key()) {
            if (!names.contains(name)) {
                throw wrongKey(
                        sink,
                        "the query has no column " + name
                                + Suggestions.didYouMean(name, names, "; its columns are " + String.join(", ", names)));
            }
            key.add(names.indexOf(name));
        }
        if (flow.input() instanceof Grouping grouping && grouping.updating()) {
            Optional<String> fault = faultOf(key, flow, names, grouping.operator());
            if (fault.isPresent()) {
                throw wrongKey(sink, fault.get() + "; " + advice(flow, names, grouping.operator()));
            }
        }
        return new Output.ToSink(
                sink.name(),
                List.copyOf(columns),
                List.copyOf(key),
                flow.input().updating());
    }

    /** The key must hold every group key as it is, so that no two groups share it, and no aggregate, so that it never changes. */
    private static Optional<String> faultOf(List<Integer> key, Flow flow, List<String> names, Aggregation operator) {
        if (key.isEmpty()) {
            return Optional.of("the query updates its rows, so the sink needs a key");
        }
        for (int column : key) {
            if (flow.columns().get(column).columns().stream().anyMatch(field -> field >= operator.keyCount())) {
                return Optional.of(names.get(column) + " changes as its group is updated");
            }
        }
        List<Expr> keyed =
                key.stream().map(column -> flow.columns().get(column).expr()).toList();
        return IntStream.range(0, operator.keyCount()).allMatch(field -> keyed.contains(groupKey(operator, field)))
                ? Optional.empty()
                : Optional.of("several groups could share one key and overwrite each other");
    }

    private static String advice(Flow flow, List<String> names, Aggregation operator) {
        if (operator.keyCount() == 0) {
            return IntStream.range(0, names.size())
                    .filter(i -> flow.columns().get(i).columns().isEmpty())
                    .mapToObj(i -> "set key: [" + names.get(i) + "]")
                    .findFirst()
                    .orElse("select a constant, such as 'all' AS total_key, and set key: [total_key]");
        }
        List<Expr> selected = flow.columns().stream().map(Term::expr).toList();
        List<String> wanted = new ArrayList<>();
        for (int field = 0; field < operator.keyCount(); field++) {
            int column = selected.indexOf(groupKey(operator, field));
            if (column < 0) {
                return "select the group key " + operator.input().get(field).name()
                        + " unchanged, and name every group key in key";
            }
            wanted.add(names.get(column));
        }
        return "set key: " + wanted;
    }

    private static Expr groupKey(Aggregation operator, int field) {
        return new Expr.Column(field, operator.input().get(field).type());
    }

    private static JobException wrongKey(Sink sink, String message) {
        return new JobException(Reason.InvalidSpec, "sink " + sink.name() + ", key: " + message);
    }
}

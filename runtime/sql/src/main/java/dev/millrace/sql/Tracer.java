package dev.millrace.sql;

import dev.millrace.crd.job.LookupTable;
import dev.millrace.engine.data.Field;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Join;
import dev.millrace.engine.plan.Lineage;
import dev.millrace.engine.plan.OperatorPlan;
import dev.millrace.engine.plan.Output;
import dev.millrace.engine.plan.Over;
import dev.millrace.engine.plan.Processing;
import dev.millrace.engine.plan.Sessions;
import dev.millrace.sql.expr.Expr;
import dev.millrace.sql.expr.Term;
import dev.millrace.sql.query.Flow;
import dev.millrace.sql.query.Input;
import dev.millrace.sql.query.Table;
import dev.millrace.sql.query.Terms;
import dev.millrace.sql.runtime.LookupIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the {@link Lineage} of stateful stages, each after all that write to it. */
final class Tracer {
    private final UserCode code;

    private final Function<Input, String> names;

    /** By lookup table, where its file is. */
    private final Map<String, String> files;

    /** By stage, the origins of the first fields of its operator's results. */
    private final Map<String, List<Origin>> results = new HashMap<>();

    /** @param names gives the name of the stage that reads a source, or that runs an operation */
    Tracer(UserCode code, List<LookupTable> tables, Function<Input, String> names) {
        this.code = code;
        this.files = tables.stream()
                .collect(Collectors.toMap(
                        LookupTable::name, table -> table.location().toString()));
        this.names = names;
    }

    Lineage trace(Stages.Node node) {
        OperatorPlan operator = node.operation().operator();
        Map<Integer, Set<String>> shown = namesInSinks(node);
        List<Lineage.Input> inputs = new ArrayList<>();
        List<Origin> fields = new ArrayList<>();
        for (List<Flow> arms : node.sent()) {
            List<FlowOrigins> traced = arms.stream().map(this::originsOf).toList();
            List<Lineage.Value> values = new ArrayList<>();
            for (Field field : operator.inputs().get(inputs.size()).fields()) {
                int index = values.size();
                Origin origin = fieldOf(arms, traced, index);
                Integer copyOf =
                        arms.size() == 1 && arms.get(0).columns().get(index).expr() instanceof Expr.Column column
                                ? column.index()
                                : null;
                // An aggregation's results, and a processor's, do not begin with the fields.
                boolean passed = !(operator instanceof Aggregation || operator instanceof Processing);
                values.add(value(field, origin, passed ? shown.get(fields.size()) : null, copyOf));
                fields.add(inputs.isEmpty() ? origin : origin.within("right of " + node.name()));
            }
            inputs.add(new Lineage.Input(
                    IntStream.range(0, arms.size())
                            .mapToObj(i -> feed(arms.get(i), traced.get(i)))
                            .toList(),
                    values));
        }
        List<Aggregate> calls = operator.calls();
        List<Origin> aggregated = calls.stream()
                .map(call -> originOf(call, fields).counting(call.function() == Aggregate.Function.COUNT))
                .toList();
        results.put(node.name(), resultsOf(node, fields, aggregated));
        int firstCall = operator instanceof Aggregation groups ? groups.firstCall() : fields.size() + Over.COUNTERS;
        return new Lineage(
                inputs,
                IntStream.range(0, calls.size())
                        .mapToObj(i -> value(
                                new Field(calls.get(i).name(), calls.get(i).result()),
                                aggregated.get(i),
                                shown.get(firstCall + i),
                                null))
                        .toList(),
                variances(calls, node.sent().get(0).get(0).columns()),
                operator instanceof Join ? condition(node) : "",
                operator instanceof Processing
                        ? Term.digest(
                                "code",
                                List.of(
                                        code.digestOfJars(),
                                        Term.canonical(
                                                "" + operator.deterministic(),
                                                node.operation().more())))
                        : "",
                upserts(node));
    }

    private FlowOrigins originsOf(Flow flow) {
        String stage = names.apply(flow.input());
        if (flow.input() instanceof Table source) {
            return new FlowOrigins(
                    flow,
                    field -> Origin.leaf(stage, source.columns().get(field).name()));
        }
        return new FlowOrigins(flow, Objects.requireNonNull(results.get(stage))::get);
    }

    /**
     * A union's field has a set of ids, so each must say which arm it is from: {@code 1} and {@code 0} is not {@code 0} and
     * {@code 1}. A column's id names its source, which is enough for the first arm of that source unless rows are retracted.
     */
    private Origin fieldOf(List<Flow> arms, List<FlowOrigins> traced, int field) {
        Map<String, Integer> seen = new HashMap<>();
        List<Origin> values = new ArrayList<>();
        for (Flow arm : arms) {
            Origin value = traced.get(values.size()).of(arm.columns().get(field));
            String stage = names.apply(arm.input());
            int place = seen.merge(stage, 1, Integer::sum);
            boolean plain =
                    place == 1 && !value.leaves().isEmpty() && !arm.input().updating();
            values.add(plain ? value : value.inArm("arm " + place + " of " + stage));
        }
        Origin origin = Origin.union(values);
        return origin.counting(origin.count() && arms.get(0).input().updating());
    }

    /** Call once the flow's columns have been traced. */
    private Lineage.Feed feed(Flow flow, FlowOrigins origins) {
        boolean updating = flow.input().updating();
        String steps = origins.steps();
        return new Lineage.Feed(
                names.apply(flow.input()),
                updating,
                updating
                        ? Term.digest(
                                steps, Terms.concat(List.of(code.digestOf(origins.functions())), tableFiles(flow)))
                        : steps);
    }

    private List<String> tableFiles(Flow flow) {
        return flow.steps().stream()
                .map(step ->
                        step instanceof Flow.Expand expand && expand.repeater().factory() instanceof LookupIndex index
                                ? files.get(index.table())
                                : null)
                .filter(Objects::nonNull)
                .toList();
    }

    private static Origin originOf(Aggregate call, List<Origin> fields) {
        Integer argument = call.argument();
        return argument == null
                ? Origin.leaf("COUNT(*)")
                : fields.get(argument)
                        .within(call.function() + (call.distinct() ? " DISTINCT " : " ") + call.separator());
    }

    /** In the order that each {@link OperatorPlan} describes. */
    private static List<Origin> resultsOf(Stages.Node node, List<Origin> fields, List<Origin> calls) {
        OperatorPlan operator = node.operation().operator();
        Function<String, Origin> own = what -> Origin.leaf(node.name(), what);
        if (operator instanceof Processing processing) {
            return processing.columns().stream().map(Field::name).map(own).toList();
        }
        List<Origin> all =
                new ArrayList<>(operator instanceof Aggregation groups ? fields.subList(0, groups.keyCount()) : fields);
        if (operator instanceof Sessions || (operator instanceof Aggregation groups && groups.window() != null)) {
            Stream.of("start", "end").map(own).forEach(all::add);
        } else if (!(operator instanceof Aggregation)) {
            Stream.of("number", "rank", "dense rank").map(own).forEach(all::add);
        }
        calls.forEach(call -> all.add(call.within(node.name())));
        if (operator instanceof Over over) {
            over.lags()
                    .forEach(
                            lag -> all.add(fields.get(lag.field()).within("LAG " + lag.rows() + " of " + node.name())));
        }
        return all;
    }

    private static Lineage.Value value(
            Field field, Origin origin, @Nullable Set<String> shown, @Nullable Integer copyOf) {
        return new Lineage.Value(
                field.name(),
                field.type().toString(),
                List.copyOf(origin.ids()),
                List.copyOf(origin.leaves()),
                shown == null ? List.of() : List.copyOf(shown),
                copyOf,
                origin.count());
    }

    /** By the field of the operator's results, the columns of sinks that read it. */
    private static Map<Integer, Set<String>> namesInSinks(Stages.Node node) {
        Map<Integer, Set<String>> shown = new HashMap<>();
        for (Stages.Branch branch : node.branches()) {
            if (branch.output() instanceof Output.ToSink sink) {
                for (int i = 0; i < sink.columns().size(); i++) {
                    String name = sink.columns().get(i).name();
                    branch.flow()
                            .columns()
                            .get(i)
                            .columns()
                            .forEach(field -> shown.computeIfAbsent(field, first -> new TreeSet<>())
                                    .add(name));
                }
            }
        }
        return shown;
    }

    /** A variance is planned as the sum of a value's squares, its sum and its count. */
    private static List<List<Integer>> variances(List<Aggregate> calls, List<Term> fields) {
        List<List<Integer>> variances = new ArrayList<>();
        for (int i = 0; i < calls.size(); i++) {
            Integer argument = calls.get(i).argument();
            if (argument != null
                    && calls.get(i).function() == Aggregate.Function.SUM
                    && isSquare(fields.get(argument))) {
                Term value = fields.get(argument).operands().get(0);
                List<Integer> sums = callsOf(Aggregate.Function.SUM, value, calls, fields);
                List<Integer> counts = callsOf(Aggregate.Function.COUNT, value, calls, fields);
                if (!sums.isEmpty() && !counts.isEmpty()) {
                    variances.add(Terms.concat(List.of(i), Terms.concat(sums, counts)));
                }
            }
        }
        return variances;
    }

    private static boolean isSquare(Term term) {
        return term.function().equals("*")
                && term.operands().stream().map(Term::canonical).distinct().count() == 1;
    }

    private static List<Integer> callsOf(
            Aggregate.Function function, Term value, List<Aggregate> calls, List<Term> fields) {
        return IntStream.range(0, calls.size())
                .filter(i -> {
                    Integer argument = calls.get(i).argument();
                    return calls.get(i).function() == function
                            && !calls.get(i).distinct()
                            && argument != null
                            && fields.get(argument).canonical().equals(value.canonical());
                })
                .boxed()
                .toList();
    }

    private String condition(Stages.Node join) {
        return originsOf(new Flow(join.operation(), List.of(), List.of()))
                .digest("condition", join.operation().more());
    }

    private Map<String, Lineage.Upserts> upserts(Stages.Node node) {
        Map<String, Lineage.Upserts> upserts = new TreeMap<>();
        for (Stages.Branch branch : node.branches()) {
            if (branch.output() instanceof Output.ToSink sink && sink.updating()) {
                FlowOrigins origins = originsOf(branch.flow());
                List<Term> columns = branch.flow().columns();
                List<String> written = sink.columns().stream().map(Field::name).toList();
                String keyNames = Term.digest(
                        origins.steps(), sink.key().stream().map(written::get).toList());
                upserts.put(
                        sink.sink(),
                        new Lineage.Upserts(
                                origins.digest(
                                        keyNames,
                                        sink.key().stream().map(columns::get).toList()),
                                origins.digest(Term.digest("names", written), columns)));
            }
        }
        return upserts;
    }
}

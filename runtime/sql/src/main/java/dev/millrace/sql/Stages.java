package dev.millrace.sql;

import dev.millrace.crd.job.JobException;
import dev.millrace.crd.job.Reason;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.EventTime;
import dev.millrace.engine.plan.Output;
import dev.millrace.engine.plan.Pipeline;
import dev.millrace.engine.plan.SourceStage;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.sql.codegen.PipelineCompiler;
import dev.millrace.sql.expr.QueryException;
import dev.millrace.sql.query.Flow;
import dev.millrace.sql.query.Grouping;
import dev.millrace.sql.query.Input;
import dev.millrace.sql.query.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Cuts the sinks' flows into stages: one for each source, which all its readers share, and one for each GROUP BY. */
final class Stages {
    private final Collection<Table> tables;
    private final Map<String, List<Branch>> bySource = new HashMap<>();
    private final List<Stateful> stateful = new ArrayList<>();

    private record Branch(Flow flow, Output output) {}

    private record Stateful(String name, String sink, String upstream, Aggregation operator, Branch branch) {}

    Stages(Collection<Table> tables) {
        this.tables = tables;
    }

    void add(Flow flow, Output.ToSink output) {
        place(output.sink(), new Branch(flow, output));
    }

    List<Stage> compile() {
        List<Stage> stages = new ArrayList<>();
        tables.forEach(table -> stages.add(sourceStage(table)));
        for (Stateful stage : stateful) {
            List<Branch> branches = List.of(stage.branch());
            stages.add(new StatefulStage(
                    stage.name(),
                    List.of(stage.upstream()),
                    stage.operator(),
                    pipeline("sink " + stage.sink(), branches),
                    outputs(branches)));
        }
        return List.copyOf(stages);
    }

    /** Returns the name of the stage that runs the branch. */
    private String place(String sink, Branch branch) {
        if (branch.flow().input() instanceof Grouping grouping) {
            String name = sink + "." + kind(grouping) + "-" + ordinal(grouping, kind(grouping));
            String upstream = place(sink, new Branch(grouping.shuffled(), new Output.ToShuffle(name)));
            stateful.add(new Stateful(name, sink, upstream, grouping.operator(), branch));
            return name;
        }
        String source = ((Table) branch.flow().input()).name();
        bySource.computeIfAbsent(source, unused -> new ArrayList<>()).add(branch);
        return source;
    }

    private Stage sourceStage(Table table) {
        List<Branch> branches = bySource.get(table.name());
        if (branches == null) {
            throw new JobException(
                    Reason.InvalidSpec, "source " + table.name() + ": no sink reads it; select from it, or remove it");
        }
        Set<Integer> decoded = new TreeSet<>();
        branches.forEach(branch -> decoded.addAll(branch.flow().fieldsRead()));
        EventTime eventTime = table.eventTime();
        if (eventTime != null) {
            decoded.add(eventTime.column());
        }
        return new SourceStage(
                table.name(),
                table.columns(),
                Collections.unmodifiableSet(decoded),
                eventTime,
                pipeline("source " + table.name(), branches),
                outputs(branches));
    }

    private static String kind(Grouping grouping) {
        return grouping.operator().window() == null ? "aggregate" : "window";
    }

    /** Counts from the source, so that a step added after an operator does not rename it. */
    private static int ordinal(Input input, String kind) {
        return input instanceof Grouping grouping
                ? ordinal(grouping.shuffled().input(), kind) + (kind(grouping).equals(kind) ? 1 : 0)
                : 0;
    }

    private static Pipeline pipeline(String owner, List<Branch> branches) {
        try {
            return PipelineCompiler.compile(branches.stream().map(Branch::flow).toList());
        } catch (QueryException e) {
            throw new JobException(Reason.InvalidSql, e.describe(owner), e);
        }
    }

    private static List<Output> outputs(List<Branch> branches) {
        return branches.stream().map(Branch::output).toList();
    }
}

package dev.millrace.engine.upgrade;

import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.Output;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.StatefulStage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * All that is kept of a plan, to judge later ones by and to read its state. It is stored as JSON, so renaming a
 * component of any record in it changes a format.
 *
 * @param stages the stateful ones
 * @param statements the names of the sinks and the steps, sorted
 */
public record StateLayout(Map<String, StageLayout> stages, List<String> statements) {
    public static StateLayout of(JobPlan plan) {
        Map<String, StageLayout> stages = new TreeMap<>();
        Set<String> statements = new TreeSet<>(plan.steps());
        for (Stage stage : plan.stages()) {
            if (stage instanceof StatefulStage stateful) {
                stages.put(stage.name(), StageLayout.of(stateful));
            }
            for (Output output : stage.outputs()) {
                if (output instanceof Output.ToSink sink) {
                    statements.add(sink.sink());
                }
            }
        }
        return new StateLayout(stages, List.copyOf(statements));
    }
}

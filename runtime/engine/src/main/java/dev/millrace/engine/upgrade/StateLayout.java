package dev.millrace.engine.upgrade;

import dev.millrace.engine.plan.JobPlan;
import dev.millrace.engine.plan.Stage;
import dev.millrace.engine.plan.StatefulStage;
import java.util.Map;
import java.util.TreeMap;

/** All that is kept of a plan, to judge later ones by and to read its state. It is stored as JSON. */
public record StateLayout(Map<String, StageLayout> stages) {
    public static StateLayout of(JobPlan plan) {
        Map<String, StageLayout> stages = new TreeMap<>();
        for (Stage stage : plan.stages()) {
            if (stage instanceof StatefulStage stateful) {
                stages.put(stage.name(), StageLayout.of(stateful));
            }
        }
        return new StateLayout(stages);
    }
}

package dev.millrace.engine.upgrade;

import dev.millrace.engine.plan.StatefulStage;
import java.util.List;

/** What is stored of one stateful stage's plan. */
public record StageLayout(String shape, List<String> upstream) {
    static StageLayout of(StatefulStage stage) {
        return new StageLayout(stage.shape(), stage.upstream());
    }
}

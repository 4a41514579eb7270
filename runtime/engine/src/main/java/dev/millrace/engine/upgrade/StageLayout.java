package dev.millrace.engine.upgrade;
import java.util.List;
import dev.millrace.engine.plan.StatefulStage;

/** What is stored of one stateful stage's plan. */
public record StageLayout(String shape, List<String> upstream) {
    static StageLayout of(StatefulStage stage) {
        return new StageLayout(stage.shape(), stage.upstream());
    }
}

package dev.millrace.engine.plan;

import java.util.List;
import java.util.Map;

/**
 * A job, ready to run.
 *
 * @param stages each after all that write to it
 * @param digests by sink name, a hash of what the sink computes and from what. It ignores how the SQL is laid out, and
 *     stays the same from release to release
 * @param warnings such as state that grows without bound
 */
public record JobPlan(List<Stage> stages, Map<String, String> digests, List<String> warnings) {

    public Stage stage(String name) {
        return stages.stream()
                .filter(stage -> stage.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}

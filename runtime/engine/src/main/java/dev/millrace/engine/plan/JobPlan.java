package dev.millrace.engine.plan;

import dev.millrace.engine.data.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A job, ready to run.
 *
 * @param stages each after all that write to it
 * @param tables the columns of each lookup table, by its name
 * @param steps the names of the spec's steps, with state or without
 * @param digests by sink name, a hash of what the sink computes and from what. It ignores how the SQL is laid out, and
 *     stays the same from release to release. Likewise for users' code, under {@code jars[INDEX]} and {@code functions[NAME]}
 * @param warnings such as state that grows without bound
 * @param rowByRow whether nothing is combined before a shuffle, and each update of a key is emitted. The state is the same either way
 */
public record JobPlan(
        List<Stage> stages,
        Map<String, List<Field>> tables,
        Set<String> steps,
        Map<String, String> digests,
        List<String> warnings,
        boolean rowByRow) {

    /** The stages that the given one writes to, directly or through others, and itself if it has state. */
    public List<StatefulStage> from(Stage start) {
        Set<String> reached = new HashSet<>(Set.of(start.name()));
        List<StatefulStage> found = new ArrayList<>();
        for (Stage stage : stages) {
            if (stage instanceof StatefulStage stateful
                    && (reached.contains(stage.name())
                            || stateful.upstream().stream().anyMatch(reached::contains))) {
                reached.add(stage.name());
                found.add(stateful);
            }
        }
        return found;
    }

    public Stage stage(String name) {
        return stages.stream()
                .filter(stage -> stage.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}

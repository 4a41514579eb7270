package dev.millrace.crd.protocol;

import dev.millrace.crd.job.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An errand's answer, small enough for a termination message. The pod exits 0 whenever it has written one.
 *
 * @param problem null on success
 * @param stages the plan's stages, from a successful {@link Errand#PREPARE}; otherwise empty
 * @param footprint whether a {@link Errand#PREPARE} tried to write the job record, before which it creates nothing
 */
public record ErrandResult(
        @Nullable Problem problem, List<StageShape> stages, List<String> warnings, boolean footprint) {
    public static ErrandResult failure(Problem problem, boolean footprint) {
        return new ErrandResult(problem, List.of(), List.of(), footprint);
    }
}

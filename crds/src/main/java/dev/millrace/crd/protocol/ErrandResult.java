package dev.millrace.crd.protocol;

import dev.millrace.crd.job.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An errand's answer, small enough for a termination message. The pod exits 0 whenever it has written one.
 *
 * @param problem null on success
 * @param stages the plan's stages, from a successful {@link Errand#PREPARE} or {@link Errand#ROLLBACK}; otherwise empty
 * @param footprint whether a {@link Errand#PREPARE} tried to write the job record, before which it creates nothing
 * @param savepoint one that the errand wrote, or found to be current
 * @param note what the user should hear of a success, such as which state was dropped, or why there is no savepoint
 */
public record ErrandResult(
        @Nullable Problem problem,
        List<StageShape> stages,
        List<String> warnings,
        boolean footprint,
        @Nullable Saved savepoint,
        @Nullable String note) {
    /**
     * @param location as {@code restoreFrom} takes it
     * @param takenAt epoch milliseconds
     */
    public record Saved(String location, long takenAt) {}

    public static ErrandResult failure(Problem problem, boolean footprint) {
        return new ErrandResult(problem, List.of(), List.of(), footprint, null, null);
    }

    public static ErrandResult done(@Nullable Saved savepoint, @Nullable String note) {
        return new ErrandResult(null, List.of(), List.of(), false, savepoint, note);
    }
}

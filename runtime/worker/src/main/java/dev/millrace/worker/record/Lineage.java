package dev.millrace.worker.record;

import dev.millrace.crd.job.JobDefinition;
import dev.millrace.crd.job.Reset;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job carries from run to run.
 *
 * @param savepoints the names of those that it retains, oldest first
 * @param resets the nonces of those that it has made
 * @param origin the savepoint that this run began from; null if there was none
 * @param inherited the stages whose first state comes from it
 * @param beginning null in the first run, and once another edit has followed the one that began this run
 * @param savepointNonce the last that {@code millrace run} has served; on Kubernetes the status has it
 */
public record Lineage(
        List<String> savepoints,
        List<Long> resets,
        @Nullable String origin,
        List<String> inherited,
        @Nullable Beginning beginning,
        long savepointNonce) {
    /**
     * The edit that began a run, for undoing it.
     *
     * @param spec a fingerprint, by which a repetition of the errand is told from another edit
     * @param quiet the stages that write to no topic of the user's, so that their work can be thrown away
     */
    public record Beginning(String spec, boolean reset, List<String> quiet) {}

    public Lineage withSavepoints(List<String> names) {
        return new Lineage(names, resets, origin, inherited, beginning, savepointNonce);
    }

    public Lineage withSavepoint(String name) {
        return withSavepoints(
                Stream.concat(savepoints.stream(), Stream.of(name)).distinct().toList());
    }

    public Lineage withResets(List<Long> nonces) {
        return new Lineage(savepoints, nonces, origin, inherited, beginning, savepointNonce);
    }

    public Lineage after(@Nullable Reset reset) {
        return reset == null
                ? this
                : withResets(Stream.concat(resets.stream(), Stream.of(reset.nonce()))
                        .distinct()
                        .toList());
    }

    public Lineage withOrigin(@Nullable String savepoint, Collection<String> stages) {
        return new Lineage(savepoints, resets, savepoint, List.copyOf(stages), beginning, savepointNonce);
    }

    public Lineage withBeginning(@Nullable Beginning edit) {
        return new Lineage(savepoints, resets, origin, inherited, edit, savepointNonce);
    }

    public Lineage withSavepointNonce(long nonce) {
        return new Lineage(savepoints, resets, origin, inherited, beginning, nonce);
    }

    /** The job's reset, unless it has been made. */
    public @Nullable Reset pendingReset(JobDefinition job) {
        Reset reset = job.operations().reset();
        return reset == null || resets.contains(reset.nonce()) ? null : reset;
    }
}

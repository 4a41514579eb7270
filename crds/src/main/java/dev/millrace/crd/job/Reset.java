package dev.millrace.crd.job;

import org.jspecify.annotations.Nullable;

/**
 * A move of the job's position, made once for each nonce.
 *
 * @param source null for all
 */
public record Reset(long nonce, @Nullable String source, Target to, boolean dropState) {
    /** Where the job goes on from. */
    public sealed interface Target {}

    /** Other offsets of the source. */
    public record ToOffsets(OffsetChoice offsets) implements Target {}

    /** Past the record, or the gap, that the job has paused at. */
    public record Skip() implements Target {}

    /** The positions and the state of the newest savepoint. */
    public record ToSavepoint() implements Target {}
}

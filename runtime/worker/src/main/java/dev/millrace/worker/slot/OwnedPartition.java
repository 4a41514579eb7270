package dev.millrace.worker.slot;

import dev.millrace.crd.job.Problem;
import dev.millrace.crd.job.Reason;
import dev.millrace.crd.protocol.TaskReport;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.task.TaskFacts;
import dev.millrace.worker.record.CommitMetadata;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A partition that a slot owns, with its task. It belongs to the slot's thread, and lasts for one epoch: after any failure
 * it is closed, and made again from what was committed.
 */
abstract sealed class OwnedPartition permits SourcePartition, StatefulPartition {
    final SlotContext slot;
    final int partition;
    final long epoch;
    final Input input;
    final MemoryShares.Share memory;

    /** Input from here on is not processed, since the record there is known to be bad. */
    final long stopOffset;

    private long committedOffset;
    private CommitMetadata committed;
    private boolean dirty;

    OwnedPartition(SlotContext slot, int partition, long offset, CommitMetadata committed, long stopOffset) {
        this.slot = slot;
        this.partition = partition;
        this.epoch = committed.epoch() + 1;
        this.committedOffset = offset;
        this.committed = committed;
        this.stopOffset = stopOffset;
        this.input = new Input(slot.client(), partition, offset);
        this.memory = slot.runtime().memory().share(slot.stage());
        // The new epoch has to be committed, even if nothing else is.
        markDirty(slot.now());
    }

    /** Whether to fetch more records. */
    abstract boolean wantsInput();

    /** Whether {@link #work} has something to do without another fetch. */
    abstract boolean hasWork();

    /** Processes what is at hand, until the batch is due. */
    abstract void work();

    /** Ends the batch: the task writes all that it holds back. */
    abstract void flush();

    /** The offset and metadata to commit, after {@link #flush}. */
    abstract Commit commit();

    /** Looks after work in the background, and returns whether some is under way. */
    boolean tend() {
        return false;
    }

    /** Whether the commit has to wait for a checkpoint. */
    boolean delaysCommit() {
        return false;
    }

    /** Called when the task's state is exactly what is committed. */
    void betweenBatches(boolean stopping) {}

    /** Whether a stop now would leave nothing to replay. */
    boolean isSettled() {
        return true;
    }

    /** What keeps the task from running or from checkpointing, if anything. */
    Health health() {
        return Health.FINE;
    }

    abstract TaskReport.State state();

    abstract @Nullable Long checkpointAt();

    abstract TaskReport.@Nullable Time time();

    /** An offset and its metadata. */
    record Commit(long offset, CommitMetadata metadata) {}

    /** Troubles that the task retries by itself. */
    record Health(@Nullable Problem problem, @Nullable String checkpointFailure) {
        static final Health FINE = new Health(null, null);
    }

    final void markDirty(long now) {
        dirty = true;
        slot.batch().open(now);
    }

    final boolean isDirty() {
        return dirty;
    }

    void onCommitted(Commit commit) {
        committedOffset = commit.offset();
        committed = commit.metadata();
        dirty = false;
    }

    final long committedOffset() {
        return committedOffset;
    }

    final CommitMetadata committed() {
        return committed;
    }

    final BadRecord badRecord(long stopAt, String where, BadRowException cause) {
        return new BadRecord(new BadRecord.Stop(
                partition,
                stopAt,
                new Problem(
                        Reason.TooManyBadRecords,
                        where + ": " + cause.getMessage() + ". The job has stopped before it, and nothing is lost")));
    }

    final String place(long offset) {
        return "topic " + slot.topic() + ", partition " + partition + ", offset " + offset;
    }

    final TaskReport report() {
        TaskFacts facts = committed.facts();
        OptionalLong end = slot.client().lastSeenEnd(partition);
        return new TaskReport(
                slot.topic(),
                partition,
                state(),
                committedOffset,
                end.isPresent() ? end.getAsLong() : null,
                lagMillis(end),
                checkpointAt(),
                time(),
                new TaskReport.Counts(
                        facts.lateRows(),
                        facts.futureRows(),
                        facts.tombstones(),
                        committed.errors().bad(),
                        committed.errors().skipped()),
                List.of());
    }

    private @Nullable Long lagMillis(OptionalLong end) {
        // A task that waits does not fetch, so the end that it last saw may be far behind.
        if (state() == TaskReport.State.RUNNING && end.isPresent() && input.next() >= end.getAsLong()) {
            return 0L;
        }
        long timestamp = input.timestamp();
        return timestamp < 0 ? null : Math.max(0, slot.now() - timestamp);
    }

    final TaskReport.Time time(@Nullable String heldBy) {
        TaskFacts facts = committed.facts();
        return new TaskReport.Time(
                facts.watermark() == TaskFacts.NO_WATERMARK ? null : facts.watermark(), heldBy, facts.idle());
    }

    /** @param keepFiles whether the partition is likely to come back to this worker */
    void close(boolean keepFiles) {
        memory.release();
    }
}

package dev.millrace.worker.slot;

import dev.millrace.crd.protocol.TaskReport;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.plan.EventTime;
import dev.millrace.engine.plan.SourceStage;
import dev.millrace.engine.task.SourceTask;
import dev.millrace.engine.task.Tasks;
import dev.millrace.engine.time.Ticks;
import dev.millrace.worker.record.CommitMetadata;
import dev.millrace.worker.record.JobRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A partition of a source. With no state to restore, it runs at once, and commits its epoch with its first batch. */
final class SourcePartition extends OwnedPartition {
    private static final int RECORDS_PER_CLOCK_READING = 128;
    private static final long IDLE_RECHECK_MILLIS = 1000;

    private final SourceTask task;
    private final boolean timed;
    private final @Nullable Duration idleAfter;
    private final long tickMillis;

    private JobRecord.@Nullable Pass pass;
    private long tickedAt;
    private long activeAt;
    private long idleCheckedAt;
    private @Nullable Long committedAt;

    SourcePartition(
            SlotContext slot,
            SourceStage stage,
            int partition,
            long offset,
            CommitMetadata committed,
            long stopOffset) {
        super(slot, partition, offset, committed, stopOffset);
        EventTime time = stage.eventTime();
        this.timed = time != null;
        this.idleAfter = time == null ? null : time.idleAfter();
        this.tickMillis = partition == 0 ? Ticks.interval(slot.runtime().plan(), stage) : Ticks.NEVER;
        this.pass = slot.signals().pass();
        this.activeAt = slot.now();
        this.task = Tasks.source(stage, slot.task(partition, epoch, this::partitions, memory), committed.facts());
    }

    private int partitions() {
        return pass == null ? slot.signals().partitions() : ends(pass).size();
    }

    private List<JobRecord.End> ends(JobRecord.Pass of) {
        return of.ends().getOrDefault(slot.stage().name(), List.of());
    }

    /** A partition that was added after the pass began has no part in it. */
    private long limit() {
        if (pass == null) {
            return stopOffset;
        }
        return partition < ends(pass).size()
                ? Math.min(stopOffset, ends(pass).get(partition).offset())
                : 0;
    }

    @Override
    boolean wantsInput() {
        return !slot.signals().isHeld() && input.next() < limit();
    }

    @Override
    boolean hasWork() {
        return !slot.signals().isHeld() && input.hasRecordBelow(limit());
    }

    @Override
    void work() {
        pass = slot.signals().pass();
        if (slot.signals().isHeld()) {
            return;
        }
        long now = slot.now();
        long before = input.next();
        long limit = limit();
        while (input.hasRecordBelow(limit) && !slot.batch().isDue(now)) {
            markDirty(now);
            if (task.recordsWanted() > 1) {
                processTogether(limit);
            } else {
                processSome(limit);
            }
            now = slot.now();
            activeAt = now;
        }
        input.skipGap(limit);
        if (input.next() != before) {
            markDirty(now);
        }
        // Nothing follows a pass's barrier.
        if (now - tickedAt >= tickMillis && (pass == null || task.facts().barrier() < pass.barrier())) {
            markDirty(now);
            task.tick();
            tickedAt = now;
        }
        if (pass != null) {
            sendBarrierAtEnd(pass, now);
        } else if (hasGoneIdle(now)) {
            markDirty(now);
            task.markIdle();
        }
    }

    private void processSome(long limit) {
        Batch batch = slot.batch();
        try {
            for (int i = 0; i < RECORDS_PER_CLOCK_READING && input.hasRecordBelow(limit) && !batch.isFull(); i++) {
                byte[] value = input.take();
                batch.countInput(Journal.length(value));
                task.process(value);
            }
        } catch (BadRowException e) {
            long offset = input.next() - 1;
            throw badRecord(offset, "bad record at " + place(offset), e);
        }
    }

    /** Takes only what has been fetched, so no record waits for others to arrive. */
    private void processTogether(long limit) {
        List<byte @Nullable []> values = new ArrayList<>();
        long[] offsets = new long[task.recordsWanted()];
        while (values.size() < offsets.length
                && input.hasRecordBelow(limit)
                && !slot.batch().isFull()) {
            byte[] value = input.take();
            slot.batch().countInput(Journal.length(value));
            offsets[values.size()] = input.next() - 1;
            values.add(value);
        }
        task.processAll(values, (cause, index) -> {
            throw badRecord(offsets[index], "bad record at " + place(offsets[index]), cause);
        });
    }

    private void sendBarrierAtEnd(JobRecord.Pass current, long now) {
        List<JobRecord.End> ends = ends(current);
        if (partition < ends.size()
                && input.next() >= ends.get(partition).offset()
                && task.facts().barrier() < current.barrier()) {
            markDirty(now);
            if (timed && ends.get(partition).empty()) {
                task.markIdle();
            }
            task.barrier(current.barrier(), ends.size());
            slot.batch().hurry(now);
        }
    }

    /** Silence proves nothing, since the slot may have been stalled or cut off. Only the partition's leader can confirm it. */
    private boolean hasGoneIdle(long now) {
        if (idleAfter == null
                || now - activeAt < idleAfter.toMillis()
                || now - idleCheckedAt < IDLE_RECHECK_MILLIS
                || task.facts().idle()
                || input.hasRecordBelow(Long.MAX_VALUE)) {
            return false;
        }
        idleCheckedAt = now;
        return slot.client().isAtEnd(partition);
    }

    @Override
    void flush() {
        task.flush();
    }

    @Override
    Commit commit() {
        return new Commit(input.next(), new CommitMetadata(epoch, task.facts(), List.of()));
    }

    @Override
    void onCommitted(Commit commit) {
        super.onCommitted(commit);
        committedAt = slot.now();
    }

    @Override
    TaskReport.State state() {
        return slot.signals().isHeld() ? TaskReport.State.WAITING : TaskReport.State.RUNNING;
    }

    @Override
    @Nullable
    Long checkpointAt() {
        return committedAt;
    }

    @Override
    TaskReport.@Nullable Time time() {
        return timed ? time(null) : null;
    }

    @Override
    void close(boolean keepFiles) {
        super.close(keepFiles);
        task.close();
    }
}

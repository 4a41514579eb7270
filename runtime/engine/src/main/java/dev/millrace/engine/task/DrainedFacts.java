package dev.millrace.engine.task;

import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.UnreadableException;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.plan.StateForm;
import dev.millrace.engine.plan.StatefulStage;
import dev.millrace.engine.state.GroupFacts;
import dev.millrace.engine.time.InputProgress;
import dev.millrace.engine.time.Watermarks;
import java.nio.file.Path;
import java.util.List;

/**
 * What still matters of a snapshot's facts once its task has no work left, and is to read a new shuffle. The bytes are
 * those that {@link StatefulStageTask} and its operator write.
 *
 * @param clock processing time
 * @param sequence the last number that gave an order of arrival
 * @param store of which {@link StateForm#BUCKETS} have only whether there are files
 */
public record DrainedFacts(long watermark, long clock, long sequence, long lateRows, GroupFacts store) {
    /** Of a task that has done nothing. */
    public static final DrainedFacts EMPTY =
            new DrainedFacts(Watermarks.NONE, 0, 0, 0, new GroupFacts(Long.MIN_VALUE, false, false));

    /**
     * Takes the facts out of a snapshot, or an empty folder.
     *
     * @throws UnreadableException if they are damaged, of another shape, or of a task that had work left
     */
    public static DrainedFacts take(Path folder, String shape, StateForm form) {
        BinaryReader in = FactsFile.take(folder).orElse(null);
        if (in == null) {
            return EMPTY;
        }
        String stored = in.readString();
        if (!stored.equals(shape)) {
            throw new UnreadableException("the stored state is that of " + stored + ", but its record says " + shape);
        }
        // The steps, and what the outputs were told.
        in.readLong();
        in.readLong();
        in.readBoolean();
        InputProgress inputs = new InputProgress(List.of());
        inputs.read(in);
        GroupFacts store =
                form.isFlat() ? GroupFacts.read(in) : new GroupFacts(Long.MIN_VALUE, in.readBoolean(), false);
        long clock = form.isFlat() ? inputs.clock() : in.readLong();
        long sequence = form.isFlat() ? 0 : in.readLong();
        long lateRows = form == StateForm.GROUPS ? 0 : in.readLong();
        if (form != StateForm.GROUPS && !in.skipNull()) {
            throw new UnreadableException("the snapshot was taken in the middle of a record, and not of a drained job");
        }
        return new DrainedFacts(inputs.watermark(), clock, sequence, lateRows, store);
    }

    /** Makes a snapshot of a folder that holds the store's files. */
    public void write(Path folder, StatefulStage stage) {
        StateForm form = StateForm.of(stage);
        ByteSink out = FactsFile.newContent();
        Binary.writeString(out, stage.shape());
        Binary.writeLong(out, 0);
        Binary.writeLong(out, Watermarks.NONE);
        Binary.writeBoolean(out, false);
        var inputs = new InputProgress(stage.upstream(), watermark, clock);
        inputs.write(out);
        if (form.isFlat()) {
            store.write(out);
        } else {
            Binary.writeBoolean(out, store.hasFiles());
            Binary.writeLong(out, clock);
            Binary.writeLong(out, sequence);
        }
        if (form != StateForm.GROUPS) {
            Binary.writeLong(out, lateRows);
            Binary.writeNull(out);
        }
        inputs.writeEpochs(out);
        FactsFile.write(folder, out);
    }

    /** These, for a task that takes over keys of another as well. */
    public DrainedFacts and(DrainedFacts other, boolean withLateRows) {
        return new DrainedFacts(
                Math.max(watermark, other.watermark),
                Math.max(clock, other.clock),
                Math.max(sequence, other.sequence),
                lateRows + (withLateRows ? other.lateRows : 0),
                new GroupFacts(store.floor(), store.hasFiles(), store.separate() || other.store.separate()));
    }

    public DrainedFacts with(GroupFacts other) {
        return new DrainedFacts(watermark, clock, sequence, lateRows, other);
    }
}

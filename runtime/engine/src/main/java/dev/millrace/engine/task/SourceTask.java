package dev.millrace.engine.task;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.plan.SourceStage;
import dev.millrace.engine.time.Ticks;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** A task of a {@link SourceStage}. Its offset and its facts are all that it needs to go on elsewhere. */
public interface SourceTask extends Task {
    /**
     * Runs a record through the stage, and ends idleness.
     *
     * @param value null for a tombstone, which is skipped and counted. The caller may change it afterwards
     * @throws BadRowException if the record is bad. It has then had no effect, and the task can go on
     */
    void process(byte @Nullable [] value);

    /** How many records to give {@link #processAll} next. 1 if it gains nothing over {@link #process}. */
    int recordsWanted();

    /**
     * Like {@link #process} for each in turn.
     *
     * @param bad is told the cause and the index of each bad record, in its turn; it throws to stop
     */
    void processAll(List<byte @Nullable []> values, ObjIntConsumer<BadRowException> bad);

    /** Tells the time to the shuffles that need it. One of the stage's tasks does, as often as {@link Ticks} says. */
    void tick();

    /** Tells the shuffles that this partition no longer holds their watermark back. The caller decides when. */
    void markIdle();

    /**
     * Flushes, and sends a barrier to every shuffle partition. The task is then no longer idle.
     *
     * @param id greater than any before it
     * @param partitions how many of the stage's partitions send this barrier
     */
    void barrier(long id, int partitions);

    /** Flushes, and moves the watermark past all time, so that every window closes. No record may follow. */
    void finish();
}

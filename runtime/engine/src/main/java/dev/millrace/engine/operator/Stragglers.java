package dev.millrace.engine.operator;

import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.OperatorPlan;
import dev.millrace.engine.shuffle.FrameWriter;
import dev.millrace.engine.time.Slices;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Watermarks wait for the end of the batch, except ahead of a row that they have overtaken. So rows are late exactly as if
 * a watermark followed each, and input that is in order pays nothing for that.
 */
final class Stragglers {
    private final FrameWriter frames;
    private final LongSupplier watermark;
    private final int timeField;
    private final String timeName;
    private final @Nullable Slices slices;
    private final LongConsumer release;
    private final int grace;

    /**
     * @param input counted from 0
     * @param slices null if any move of the watermark can make a row late
     * @param release sends the rows that are held back, up to and without a time
     */
    Stragglers(
            OperatorPlan reader,
            int input,
            FrameWriter frames,
            LongSupplier watermark,
            @Nullable Slices slices,
            LongConsumer release) {
        this.frames = frames;
        this.watermark = watermark;
        this.timeField = reader.inputs().get(input).time().field();
        this.timeName = reader.inputs().get(input).fields().get(timeField).name();
        this.grace = reader.takesRowsAtTheWatermark() ? 1 : 0;
        this.slices = slices;
        this.release = release;
    }

    long timeOf(Row row) {
        if (row.isNull(timeField)) {
            throw new BadRowException("the event time " + timeName + " is NULL");
        }
        return row.getLong(timeField);
    }

    /** Whether this task's watermark would make a row of this time late. */
    boolean isBehind(long time) {
        return time + grace <= watermark.getAsLong() && time <= decisive();
    }

    /** Call right before a row that {@link #isBehind} is sent, whose entry begins with its key. */
    void announce(ByteSink entry, int keyLength) {
        int partition = frames.partitionOf(entry, keyLength);
        long decisive = decisive();
        if (!frames.hasHeard(partition, decisive)) {
            release.accept(decisive + 1);
            frames.mark(partition, watermark.getAsLong());
        }
    }

    /** The lowest watermark that makes the same rows late as the current one. */
    private long decisive() {
        long current = watermark.getAsLong();
        return slices == null ? current : slices.start(current + 1) - 1;
    }
}

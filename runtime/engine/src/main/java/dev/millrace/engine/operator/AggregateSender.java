package dev.millrace.engine.operator;

import dev.millrace.engine.aggregate.Accumulators;
import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Tumble;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameWriter;
import dev.millrace.engine.time.TumblingWindows;
import dev.millrace.engine.time.Watermarks;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends an aggregation's input: combined while that pays, and otherwise row by row. An entry's value begins with a time
 * if there are windows. Then come a row's arguments, or a partial aggregate.
 */
public final class AggregateSender implements ShuffleSender {
    /** Keeps a partial aggregate, whose strings come from different rows, well within a frame. */
    private static final int MAX_COMBINED_BYTES = 200_000;

    private final FrameWriter frames;
    private final FieldCodec keys;
    private final FieldCodec arguments;
    private final @Nullable TumblingWindows windows;
    private final int timeField;
    private final String timeName;
    private final int[] unboundedFields;
    private final int maxCombinedLength;
    private final Combiner combiner;
    private final ByteSink entry = new ByteSink(64);

    public AggregateSender(Aggregation aggregation, FrameWriter frames, LongSupplier budget) {
        Accumulators accumulators = new Accumulators(aggregation);
        Tumble tumble = aggregation.window();
        this.frames = frames;
        keys = FieldCodec.ofKey(aggregation.input(), aggregation.keyCount());
        arguments = accumulators.arguments();
        windows = tumble == null ? null : new TumblingWindows(tumble);
        timeField = tumble == null ? 0 : tumble.timeField();
        timeName = tumble == null ? "" : aggregation.input().get(timeField).name();
        unboundedFields = accumulators.unboundedFields();
        maxCombinedLength = MAX_COMBINED_BYTES / (1 + 2 * unboundedFields.length);
        combiner = new Combiner(accumulators, tumble != null, frames, budget);
    }

    @Override
    public void accept(Row row) {
        long window = 0;
        if (windows != null) {
            if (row.isNull(timeField)) {
                throw new BadRowException("the event time " + timeName + " is NULL");
            }
            window = windows.start(row.getLong(timeField));
        }
        entry.setSize(0);
        keys.write(row, entry);
        if (combiner.wantsRow() && isSmall(row)) {
            combiner.add(window, entry, row);
        } else {
            send(row);
        }
    }

    private void send(Row row) {
        int keyLength = entry.size();
        if (windows != null) {
            Binary.writeLong(entry, row.getLong(timeField));
        }
        arguments.write(row, entry);
        frames.add(Frame.Kind.ROWS, entry, keyLength);
    }

    private boolean isSmall(Row row) {
        for (int field : unboundedFields) {
            if (!row.isNull(field) && row.getSlice(field).length() > maxCombinedLength) {
                return false;
            }
        }
        return entry.size() <= maxCombinedLength;
    }

    @Override
    public long nextUrgent(long watermark) {
        return windows == null ? Watermarks.END : Watermarks.nextClosing(watermark, windows);
    }

    @Override
    public void release(long watermark) {
        if (watermark == Watermarks.END) {
            combiner.drainBelow(Long.MAX_VALUE);
        } else if (windows != null && watermark != Watermarks.NONE) {
            combiner.drainBelow(windows.start(watermark + 1));
        }
    }
}

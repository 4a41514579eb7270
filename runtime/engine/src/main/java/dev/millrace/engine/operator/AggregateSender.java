package dev.millrace.engine.operator;

import dev.millrace.engine.aggregate.Accumulators;
import dev.millrace.engine.aggregate.Arguments;
import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Keyed;
import dev.millrace.engine.plan.Window;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameWriter;
import dev.millrace.engine.time.Slices;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends an aggregation's input: combined where that is possible and pays, and otherwise row by row. An entry's value
 * begins with the event time, if there is one. Then come a row's arguments, or a partial aggregate.
 */
public final class AggregateSender implements ShuffleSender {
    private final FrameWriter frames;
    private final FieldCodec keys;
    private final FieldCodec arguments;
    private final @Nullable Slices slices;
    private final @Nullable Stragglers stragglers;
    private final @Nullable Combiner combiner;
    private final ByteSink entry = new ByteSink(64);

    /** @param budget the heap that the combiner may use */
    public AggregateSender(Aggregation aggregation, FrameWriter frames, LongSupplier watermark, LongSupplier budget) {
        Keyed input = aggregation.input();
        boolean timed = input.time().isEvent();
        this.frames = frames;
        keys = FieldCodec.ofKey(input.keys(), 0);
        arguments = Arguments.codec(aggregation);
        slices = timed && aggregation.window() instanceof Window.Fixed fixed ? new Slices(fixed) : null;
        stragglers = timed ? new Stragglers(aggregation, 0, frames, watermark, slices, this::release) : null;
        combiner =
                aggregation.isCombinable() ? new Combiner(new Accumulators(aggregation), timed, frames, budget) : null;
    }

    @Override
    public void accept(Row row) {
        entry.setSize(0);
        keys.write(row, entry);
        long time = stragglers == null ? 0 : stragglers.admit(row, entry);
        // Found even for a row that is not combined, so that a time which has no window is that row's fault.
        long slice = slices == null ? 0 : slices.start(time);
        if (combiner != null && combiner.wants(row, entry.size())) {
            combiner.add(slice, entry, row);
            return;
        }
        int keyLength = entry.size();
        if (stragglers != null) {
            Binary.writeLong(entry, time);
        }
        arguments.write(row, entry);
        frames.add(Frame.Kind.ROWS, entry, keyLength, row.isRetraction());
    }

    @Override
    public void flush() {
        release(Long.MAX_VALUE);
    }

    private void release(long before) {
        if (combiner != null) {
            combiner.drainBelow(before);
        }
    }
}

package dev.millrace.engine.operator;

import dev.millrace.api.Setup;
import dev.millrace.engine.aggregate.Arguments;
import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.plan.Keyed;
import dev.millrace.engine.plan.Window;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameWriter;
import dev.millrace.engine.time.Slices;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sends an aggregation's input: combined where that is possible and pays, and otherwise row by row. An entry's value
 * begins with the event time, if there is one. Then come a row's arguments, or a partial aggregate. Any bytes after the
 * arguments are the source's row, as JSON.
 */
public final class AggregateSender implements ShuffleSender {
    private final FrameWriter frames;
    private final Supplier<byte[]> sourceRow;
    private final FieldCodec keys;
    private final FieldCodec arguments;
    private final @Nullable Slices slices;
    private final @Nullable Stragglers stragglers;
    private final @Nullable Combiner combiner;
    private final Draft own = new Draft();
    private final BinaryReader reader = new BinaryReader();
    private final Row drafted;

    public AggregateSender(Aggregation aggregation, Setup setup) {
        Keyed input = aggregation.input();
        boolean timed = input.time().isEvent();
        frames = setup.frames();
        sourceRow = setup.sourceRow();
        keys = FieldCodec.ofKey(input.keys(), 0);
        arguments = Arguments.codec(aggregation);
        drafted = new Row(input.width());
        slices = timed && aggregation.window() instanceof Window.Fixed fixed ? new Slices(fixed) : null;
        stragglers = timed ? new Stragglers(aggregation, 0, frames, setup.watermark(), slices, this::release) : null;
        combiner = aggregation.isCombinable() && setup.combines()
                ? new Combiner(aggregation, frames, setup.budget())
                : null;
    }

    /** A row that is combined at once need not have its arguments encoded. */
    @Override
    public void accept(Row row) {
        own.entry.setSize(0);
        long slice = draftKey(row, own);
        if (!combine(row, own, slice)) {
            own.setRetraction(row.isRetraction());
            draftValue(row, own);
            send(own);
        }
    }

    @Override
    public void draft(Row row, Draft into) {
        draftKey(row, into);
        draftValue(row, into);
    }

    @Override
    public void write(Draft draft) {
        if (combiner != null) {
            reader.wrap(draft.entry.array(), draft.keyLength);
            long slice = stragglers == null ? 0 : sliceOf(reader.readLong());
            arguments.read(reader, drafted);
            if (combine(drafted, draft, slice)) {
                return;
            }
        }
        send(draft);
    }

    /** Returns the row's slice. It is found even if unused, so that a time which has no window is that row's fault. */
    private long draftKey(Row row, Draft into) {
        keys.write(row, into.entry);
        into.keyLength = into.entry.size();
        into.time = stragglers == null ? 0 : stragglers.timeOf(row);
        return sliceOf(into.time);
    }

    private long sliceOf(long time) {
        return slices == null ? 0 : slices.start(time);
    }

    private void draftValue(Row row, Draft into) {
        ByteSink entry = into.entry;
        if (stragglers != null) {
            Binary.writeLong(entry, into.time);
        }
        arguments.write(row, entry);
        frames.requireFit(entry.size());
        if (stragglers != null && stragglers.isBehind(into.time)) {
            byte[] json = sourceRow.get();
            if (frames.fits(entry.size() + json.length)) {
                entry.write(json);
            }
        }
    }

    private boolean combine(Row row, Draft draft, long slice) {
        if (combiner == null || !combiner.wants(row, draft.keyLength)) {
            return false;
        }
        announce(draft);
        combiner.add(slice, draft.entry.array(), draft.keyLength, row);
        return true;
    }

    private void send(Draft draft) {
        announce(draft);
        frames.add(Frame.Kind.ROWS, draft.entry, draft.keyLength, draft.isRetraction());
    }

    private void announce(Draft draft) {
        if (stragglers != null) {
            stragglers.announce(draft.time, draft.entry, draft.keyLength);
        }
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

package dev.millrace.engine.operator;

import dev.millrace.api.Setup;
import dev.millrace.engine.aggregate.Arguments;
import dev.millrace.engine.binary.Binary;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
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
    /** A decimal of 38 digits takes the most. */
    private static final int MAX_NUMBER_BYTES = 20;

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

    /** The most bytes of an entry's value, if a draft may leave its arguments in the pipeline's row; otherwise 0. */
    private final int deferredBytes;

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
        deferredBytes = combiner != null && setup.linear() && hasOnlyNumbers(aggregation)
                ? MAX_NUMBER_BYTES * (input.width() + 1)
                : 0;
    }

    private static boolean hasOnlyNumbers(Aggregation aggregation) {
        return aggregation.calls().stream()
                .allMatch(call -> call.function() == Aggregate.Function.COUNT
                        || call.result().storage() != DataType.Storage.SLICE);
    }

    @Override
    public void accept(Row row) {
        own.entry.setSize(0);
        draftKey(row, own);
        finish(row, own);
    }

    /** A row that is combined need not have its arguments encoded. */
    private void finish(Row row, Draft keyed) {
        if (!combine(row, keyed)) {
            draftValue(row, keyed);
            send(keyed, row.isRetraction());
        }
    }

    @Override
    public int draft(Row row, Draft into) {
        draftKey(row, into);
        if (deferredBytes > 0 && frames.fits(into.keyLength + deferredBytes)) {
            into.row = row;
        } else {
            into.row = null;
            draftValue(row, into);
        }
        return into.entry.size();
    }

    @Override
    public void write(Draft draft) {
        if (draft.row != null) {
            finish(draft.row, draft);
            return;
        }
        if (combiner != null) {
            arguments.read(reader.wrap(draft.entry.array(), draft.argumentsOffset), drafted);
        }
        if (!combine(drafted, draft)) {
            send(draft, draft.isRetraction());
        }
    }

    private void draftKey(Row row, Draft into) {
        keys.write(row, into.entry);
        into.keyLength = into.entry.size();
        into.time = stragglers == null ? 0 : stragglers.timeOf(row);
        into.behind = stragglers != null && stragglers.isBehind(into.time);
        // Found even for a row that is not combined, so that a time which has no window is that row's fault.
        into.slice = slices == null ? 0 : slices.start(into.time);
    }

    private void draftValue(Row row, Draft into) {
        ByteSink entry = into.entry;
        if (stragglers != null) {
            Binary.writeLong(entry, into.time);
        }
        into.argumentsOffset = entry.size();
        arguments.write(row, entry);
        frames.requireFit(entry.size());
        if (into.behind) {
            byte[] json = sourceRow.get();
            if (frames.fits(entry.size() + json.length)) {
                entry.write(json);
            }
        }
    }

    private boolean combine(Row row, Draft draft) {
        if (combiner == null || !combiner.wants(row, draft.keyLength)) {
            return false;
        }
        announce(draft);
        combiner.add(draft.slice, draft.entry.array(), draft.keyLength, row);
        return true;
    }

    private void send(Draft draft, boolean retraction) {
        announce(draft);
        frames.add(Frame.Kind.ROWS, draft.entry, draft.keyLength, retraction);
    }

    private void announce(Draft draft) {
        if (stragglers != null && draft.behind) {
            stragglers.announce(draft.entry, draft.keyLength);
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

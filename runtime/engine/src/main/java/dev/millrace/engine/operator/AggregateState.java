package dev.millrace.engine.operator;

import dev.millrace.engine.aggregate.Accumulators;
import dev.millrace.engine.aggregate.Arguments;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameEntries;
import dev.millrace.engine.state.GroupCache;
import dev.millrace.engine.state.GroupTable;
import dev.millrace.engine.state.KeyBatch;
import dev.millrace.engine.state.StateStores;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/** What both aggregate operators do: apply entries to groups, a batch at a time, and turn groups into result rows. */
final class AggregateState {
    private final Accumulators accumulators;
    private final GroupCache cache;

    private final FieldCodec keys;
    private final FieldCodec arguments;
    private final KeyBatch batch = new KeyBatch();
    private final int[] valueOffsets = new int[KeyBatch.CAPACITY];
    private final BinaryReader values = new BinaryReader();
    private final BinaryReader keyReader = new BinaryReader();
    private final ByteSink key = new ByteSink(64);
    private final Row input;
    private final Row result;
    private final int firstCall;

    AggregateState(Aggregation aggregation, StateStores stores, Path folder, LongSupplier budget) {
        accumulators = new Accumulators(aggregation);
        cache = stores.open(folder, accumulators, budget);
        keys = FieldCodec.ofKey(aggregation.input().keys(), 0);
        arguments = Arguments.codec(aggregation);
        input = new Row(aggregation.input().width());
        firstCall = aggregation.firstCall();
        result = new Row(firstCall + aggregation.calls().size());
    }

    GroupCache cache() {
        return cache;
    }

    /** Begins a batch of the frame's entries. */
    KeyBatch newBatch(Frame frame) {
        batch.reset(frame.bytes());
        return batch;
    }

    /** Adds the cursor's entry to the batch. Its arguments, or its partial aggregate, begin at the offset. */
    void include(long space, FrameEntries entry, int valueOffset) {
        valueOffsets[batch.size()] = valueOffset;
        batch.add(space, entry.keyOffset(), entry.keyLength());
    }

    void applyBatch(Frame frame) {
        cache.resolve(batch);
        values.wrap(frame.bytes(), 0);
        boolean partials = frame.kind() == Frame.Kind.PARTIALS;
        for (int i = 0; i < batch.size(); i++) {
            values.seek(valueOffsets[i]);
            if (partials) {
                accumulators.merge(values, batch.table(i), batch.entry(i));
            } else {
                arguments.read(values, input);
                accumulators.add(input, batch.table(i), batch.entry(i));
            }
        }
    }

    /** A group's key and results, in a row that the next call reuses. A window's bounds are the caller's to set. */
    Row result(GroupTable table, int entry) {
        key.setSize(0);
        table.writeKey(entry, key);
        keys.read(keyReader.wrap(key.array(), 0), result);
        accumulators.results(table, entry, result, firstCall);
        return result;
    }

    /** The part of a group's size that its types do not bound. */
    long length(GroupTable table, int entry) {
        return table.keyLength(entry) + accumulators.unboundedLength(table, entry);
    }
}

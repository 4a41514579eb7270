package dev.millrace.engine.operator;

import dev.millrace.engine.aggregate.Accumulators;
import dev.millrace.engine.aggregate.Arguments;
import dev.millrace.engine.aggregate.Partial;
import dev.millrace.engine.aggregate.SumLimits;
import dev.millrace.engine.binary.BinaryReader;
import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.data.BadRowException;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.data.RowConsumer;
import dev.millrace.engine.plan.Aggregation;
import dev.millrace.engine.shuffle.Frame;
import dev.millrace.engine.shuffle.FrameEntries;
import dev.millrace.engine.state.GroupCache;
import dev.millrace.engine.state.GroupTable;
import dev.millrace.engine.state.KeyBatch;
import dev.millrace.engine.state.StateStores;
import java.nio.file.Path;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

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
    private final int resultWidth;
    private final int[] entryStarts = new int[KeyBatch.CAPACITY];
    private final boolean[] refused = new boolean[KeyBatch.CAPACITY];
    private final SumLimits sums;
    private final Partial partial;
    private final Rejects rejects;

    AggregateState(Aggregation aggregation, StateStores stores, Path folder, LongSupplier budget, Rejects rejects) {
        this.rejects = rejects;
        sums = new SumLimits(aggregation);
        partial = new Partial(aggregation);
        accumulators = new Accumulators(aggregation);
        cache = stores.open(folder, accumulators, budget);
        keys = FieldCodec.ofKey(aggregation.input().keys(), 0);
        arguments = Arguments.codec(aggregation);
        input = new Row(aggregation.input().width());
        firstCall = aggregation.firstCall();
        resultWidth = firstCall + aggregation.calls().size();
        result = new Row(resultWidth);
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
        entryStarts[batch.size()] = entry.start();
        batch.add(space, entry.keyOffset(), entry.keyLength());
    }

    /** @param each gets a group's result after each of its entries; null if results wait */
    void applyBatch(Frame frame, @Nullable RowConsumer each) {
        cache.resolve(batch);
        values.wrap(frame.bytes(), 0);
        boolean partials = frame.kind() == Frame.Kind.PARTIALS;
        for (int i = 0; i < batch.size(); i++) {
            values.seek(valueOffsets[i]);
            try {
                if (partials) {
                    merge(batch.table(i), batch.entry(i));
                } else {
                    add(batch.table(i), batch.entry(i));
                }
                refused[i] = false;
            } catch (BadRowException e) {
                refused[i] = true;
                rejects.badEntry(e, frame, entryStarts[i]);
            }
            if (each != null && !refused[i]) {
                emit(batch.table(i), batch.entry(i), each);
            }
        }
    }

    private void add(GroupTable table, int entry) {
        rejects.read(1);
        arguments.read(values, input);
        sums.check(input, table, entry);
        accumulators.add(input, table, entry);
    }

    private void merge(GroupTable table, int entry) {
        int start = values.position();
        rejects.read(Accumulators.readRowCount(values));
        if (!sums.isEmpty()) {
            values.seek(start);
            partial.read(values);
            sums.check(partial, table, entry);
        }
        values.seek(start);
        accumulators.merge(values, table, entry);
    }

    /** Whether an entry of the batch that was just applied was bad. */
    boolean wasRefused(int index) {
        return refused[index];
    }

    /** The row that results are put in. A window's bounds are the caller's to set. */
    Row resultRow() {
        return result;
    }

    /** Passes on a group's key and results, unless they are bad. */
    void emit(GroupTable table, int entry, RowConsumer out) {
        // The first word counts the rows. A group has none if all that came for it were refused.
        if (table.words()[entry] == 0) {
            return;
        }
        key.setSize(0);
        table.writeKey(entry, key);
        keys.read(keyReader.wrap(key.array(), 0), result);
        try {
            accumulators.results(table, entry, result, firstCall);
        } catch (BadRowException e) {
            result.setNull(firstCall, resultWidth);
            rejects.badResult(e, result);
            return;
        }
        out.accept(result);
    }

    /** The part of a group's size that its types do not bound. */
    long length(GroupTable table, int entry) {
        return table.keyLength(entry) + accumulators.unboundedLength(table, entry);
    }
}

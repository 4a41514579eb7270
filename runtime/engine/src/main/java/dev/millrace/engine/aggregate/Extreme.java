package dev.millrace.engine.aggregate;

import dev.millrace.engine.binary.FieldCodec;
import dev.millrace.engine.binary.Sortable;
import dev.millrace.engine.data.ByteSink;
import dev.millrace.engine.data.DataType;
import dev.millrace.engine.data.Row;
import dev.millrace.engine.plan.Aggregate;
import dev.millrace.engine.state.Entry;

/**
 * MIN and MAX. Values are sorted with the result first, and each entry holds its value's count and then the value. A group
 * that needs only one value, and whose values fit a word, has two words instead: whether there is one, and that value.
 */
final class Extreme implements Accumulator {
    private final int argument;
    private final DataType type;
    private final boolean greatest;
    private final boolean fitsWord;
    private final int present;
    private final byte[] prefix;
    private final FieldCodec codec;
    private final Row scratch;

    Extreme(Aggregate call, int argument, Layout layout) {
        this.argument = argument;
        type = call.result();
        greatest = call.function() == Aggregate.Function.MAX;
        fitsWord = type.storage() == DataType.Storage.LONG || type.storage() == DataType.Storage.DOUBLE;
        present = layout.takeWords(fitsWord ? 2 : 0);
        prefix = layout.takePrefix();
        codec = FieldCodec.ofValue(type, argument);
        scratch = new Row(argument + 1);
    }

    @Override
    public void add(Group group, Row row, long order, int sign) {
        if (isInWords(group)) {
            addWord(group, row.getLong(argument));
            return;
        }
        ByteSink sorted = Layout.key(prefix);
        Sortable.write(row, argument, type, greatest, sorted);
        byte[] key = sorted.toArray();
        if (group.isRetractable() || Multisets.makeFirst(group.bucket(), prefix, key)) {
            ByteSink value = new ByteSink(24);
            Sortable.writeLong(value, 0);
            codec.write(row, value);
            Multisets.count(group.bucket(), key, value.toArray(), sign);
        }
    }

    private void addWord(Group group, long value) {
        long best = group.word(present + 1);
        int order = type.storage() == DataType.Storage.LONG
                ? Long.compare(value, best)
                : Double.compare(Double.longBitsToDouble(value), Double.longBitsToDouble(best));
        if (group.word(present) == 0 || (greatest ? order > 0 : order < 0)) {
            group.setWord(present, 1);
            group.setWord(present + 1, value);
        }
    }

    @Override
    public void add(Group group, Partial partial) {
        add(group, greatest ? partial.greatest : partial.least, 0, 1);
    }

    /** It does not know how many values there were, and nothing but a count would ask. */
    @Override
    public void export(Group group, Partial into) {
        Row best = greatest ? into.greatest : into.least;
        result(group, best, argument);
        into.counts[argument] = best.isNull(argument) ? 0 : 1;
    }

    @Override
    public void merge(Group from, Group into, int sign) {
        result(from, scratch, argument);
        if (!scratch.isNull(argument)) {
            add(into, scratch, 0, sign);
        }
    }

    @Override
    public void result(Group group, Row out, int field) {
        Entry best = isInWords(group) ? null : group.bucket().first(prefix);
        if (best != null) {
            codec.read(best.value(), Long.BYTES, scratch);
            out.set(field, scratch, argument);
        } else if (isInWords(group) && group.word(present) != 0) {
            out.setLong(field, group.word(present + 1));
        } else {
            out.setNull(field);
        }
    }

    private boolean isInWords(Group group) {
        return fitsWord && !group.isRetractable();
    }
}
